import { $refId, type Root } from '@colyseus/schema';

import { forEachTree, nameOf, reserveForOwner, type Tree, treeOf, type Viewable } from './items.js';

/** A part that no patch has carried yet. */
export interface Arrival {
  readonly parent: Tree;
  readonly field: number;
  readonly part: Tree;
}

/** What the next patch has of one item. */
export interface Change {
  readonly trees: Tree[];
  readonly arrivals: Arrival[];
  /** The items between which older parts have moved. Their copies cannot be patched. */
  readonly traders: Set<Viewable>;
}

// Colyseus remembers each place that an object has had, and shows it to all who see any of them.
function forgetPast({ parent, field, part }: Arrival): void {
  if (isShared(part)) return;
  for (const { ref } of part.getAllParents()) {
    if (treeOf(ref) !== parent) part.removeParent(ref);
  }
  part.setParentIndex(parent.ref, field);
  part.tagViews?.clear();
  part.visibleViews?.fill(0);
  part.forEachChild((child: Tree, at: number) => forgetPast({ parent: part, field: at, part: child }));
}

function isShared(tree: Tree): boolean {
  return (tree.root?.refCount[tree.ref[$refId] as number] ?? 0) > 1;
}

function holdsAnItem(name: string): TypeError {
  return new TypeError(`${name} holds another item, which all who have it would get; store its key instead`);
}

/** Knows which item holds each part: a child or a collection, at any depth. */
export class Parts {
  readonly #holders = new WeakMap<Tree, Viewable>();
  readonly #added = new Set<Viewable>(); // Since the last patch.
  readonly #isItem: (object: Viewable) => boolean;

  constructor(isItem: (object: Viewable) => boolean) {
    this.#isItem = isItem;
  }

  /** Throws if it holds another item, or another holds it. */
  check(item: Viewable): void {
    const tree = treeOf(item);
    const holder = this.#holders.get(tree) ?? item;
    if (holder !== item && this.#isItem(holder) && isShared(tree)) throw holdsAnItem(nameOf(treeOf(holder)));
    this.#prepare(item, tree, nameOf(tree));
  }

  /** Its parts arrive with the next patch. */
  add(item: Viewable): void {
    this.#holders.set(treeOf(item), item);
    this.#added.add(item);
  }

  remove(item: Viewable): void {
    this.#added.delete(item);
    // A pool may give the same object to another player.
    forEachTree(treeOf(item), (tree) => tree.tagViews?.clear());
  }

  /** Those with changes that no patch has carried yet. One may come twice, or be an item no more. */
  *changedItems(root: Root): Generator<Viewable> {
    yield* this.#added;
    for (const list of [root.changes, root.unreliableChanges]) {
      for (let node = list.next; node; node = node.next) {
        const item = this.#holders.get(node.changeTree as Tree);
        if (item) yield item;
      }
    }
  }

  /** Call it just before a patch, since it gives each arrival once. */
  inspect(item: Viewable): Change {
    const change: Change = { trees: [], arrivals: [], traders: new Set() };
    const visit = (parent: Tree) => {
      if (parent.has() || parent.unreliableRecorder?.has()) change.trees.push(parent);
      parent.forEachChild((part: Tree, field: number) => {
        const isKnown = this.#holders.get(part) === item;
        // It may have been elsewhere and come back. And several items may hold one part.
        const arrives = (!isKnown || part.extraParents !== undefined) && !isShared(part);
        if (arrives) this.#noteArrival(item, { parent, field, part }, change);
        if (!isKnown) {
          this.#prepare(item, part, nameOf(parent, parent.encDescriptor.isSchema ? field : undefined));
          forEachTree(part, (tree) => this.#holders.set(tree, item));
        }
        if (!arrives) visit(part);
      });
    };
    visit(treeOf(item));
    this.#added.delete(item);
    return change;
  }

  #prepare(item: Viewable, part: Tree, name: string): void {
    forEachTree(part, (tree) => {
      if (tree.ref !== item && this.#isItem(tree.ref)) throw holdsAnItem(name);
      reserveForOwner(tree);
    });
  }

  #noteArrival(item: Viewable, arrival: Arrival, change: Change): void {
    forgetPast(arrival);
    change.arrivals.push(arrival);
    forEachTree(arrival.part, (tree) => {
      if (!tree.isNew && !isShared(tree)) change.traders.add(item).add(this.#holders.get(tree) ?? item);
    });
  }
}
