// Takes over all that makes a Colyseus room send its state, so that none leaves between answers.
// Only this file uses members of Room that Colyseus does not publish.
import { type Client, ClientState, CloseCode, Protocol, type Room, RoomInternalState } from '@colyseus/core';

const DEFAULT_PATCH_MS = 50; // Colyseus's.
const CODE_MASK = 0x1f; // Of a message's first byte.

interface Unpublished {
  _internalState: number;
  _simulationInterval?: unknown;
  _onMessage: (client: Client, message?: Buffer) => void;
}

function skipping(object: object, method: string, call: () => void): void {
  const own = Object.getOwnPropertyDescriptor(object, method);
  Reflect.set(object, method, () => {});
  try {
    call();
  } finally {
    if (own) Object.defineProperty(object, method, own);
    else Reflect.deleteProperty(object, method);
  }
}

export class PatchedRoom {
  readonly #room: Room;
  readonly #sendPatch: () => void;
  readonly #sendUnreliablePatch: () => void;
  // Each of these has asked for the whole state, and the function sends it.
  readonly #arrivals = new Map<Client, () => void>();
  readonly #disconnect: Room['disconnect'];
  readonly #patch: () => Promise<void>;
  #patching: Promise<void> | undefined;
  #nextPatch: Promise<void> | undefined;
  #isSending = false;

  /** Calls `patch` when the room would have sent one, but never while the last call still runs. */
  constructor(room: Room, patch: () => Promise<void>) {
    this.#patch = patch;
    this.#room = room;
    const inside = room as unknown as Unpublished;

    this.#sendPatch = room.broadcastPatch.bind(room);
    room.broadcastPatch = () => {
      // Colyseus runs these at the start of a patch. They may move items, so they go before the commit.
      void room.onBeforePatch?.(room.state);
      if (!inside._simulationInterval) room.clock.tick();
      void this.#beginPatch();
      return false;
    };

    this.#sendUnreliablePatch = room.broadcastUnreliablePatch.bind(room);
    room.broadcastUnreliablePatch = () => {
      if (!this.#isSending) void this.#beginPatch();
      return false;
    };

    // A game may send its last patch and then disconnect.
    this.#disconnect = room.disconnect.bind(room);
    room.disconnect = (code) =>
      (this.#nextPatch ?? this.#patching)?.then(() => this.#disconnect(code)) ?? this.#disconnect(code);

    const onMessage = inside._onMessage.bind(room);
    inside._onMessage = (client, message) => {
      const arrives = client.state === ClientState.JOINING && ((message?.[0] ?? 0) & CODE_MASK) === Protocol.JOIN_ROOM;
      if (arrives) this.#arrivals.set(client, () => onMessage(client, message));
      else onMessage(client, message);
    };

    // Without a rate, Colyseus starts a second timer for the clock, which takes time from the timestep.
    const patchRate = Object.getOwnPropertyDescriptor(room, 'patchRate');
    const set = (ms: number | null) => patchRate?.set?.(ms || DEFAULT_PATCH_MS);
    Object.defineProperty(room, 'patchRate', { ...patchRate, set });
    set(room.patchRate);
  }

  /** Colyseus refuses during `onCreate`, but the error that calls for this comes again at each patch. */
  async endRoom(): Promise<void> {
    const { _internalState: state } = this.#room as unknown as Unpublished;
    if (state !== RoomInternalState.CREATING) await this.#disconnect(CloseCode.WITH_ERROR);
  }

  sendPatch(): void {
    this.#isSending = true;
    try {
      skipping(this.#room, 'onBeforePatch', () => skipping(this.#room.clock, 'tick', this.#sendPatch));
      this.#sendUnreliablePatch();
    } finally {
      this.#isSending = false;
    }
  }

  /** Sends the whole state to those who have joined or come back. It calls `prepare` for each first. */
  sendFullStates(prepare: (client: Client) => void): void {
    for (const [client, send] of this.#arrivals) {
      this.#arrivals.delete(client);
      if (client.state !== ClientState.JOINING) continue;
      prepare(client);
      send();
    }
  }

  #beginPatch(): Promise<void> {
    if (!this.#patching) return (this.#patching = this.#patch().finally(() => (this.#patching = undefined)));
    return (this.#nextPatch ??= this.#patching.then(() => {
      this.#nextPatch = undefined;
      return this.#beginPatch();
    }));
  }
}
