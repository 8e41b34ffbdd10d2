import { $refId, OPERATION, type StateView } from '@colyseus/schema';

import { forEachTree, OWNER_TAG, type Tree, treeOf, type Viewable } from './items.js';
import type { Arrival } from './parts.js';

/** An item as one client has it. It falls behind while the item's changes are withheld. */
export class Copy {
  readonly #item: Viewable;
  readonly #view: StateView;
  readonly #missed = new Map<Tree, Set<number>>(); // Fields with plain values.
  #missedStructure = false;

  /** Adds the item to the view, with the fields of every tag that the game has given it there. */
  constructor(item: Viewable, view: StateView, readonly isOwners: boolean) {
    this.#item = item;
    this.#view = view;
    // Colyseus sends all of an object only if the view lacks it, and the game may have just added it.
    if (view.has(item)) forEachTree(treeOf(item), (tree) => view.unmarkVisible(tree));
    view.add(item, this.#tags() || undefined);
  }

  get isBehind(): boolean {
    return this.#missedStructure || this.#missed.size > 0;
  }

  /** If not, a collection or a child changed, and only a new copy can be right. */
  get canCatchUp(): boolean {
    return !this.#missedStructure;
  }

  remove(): void {
    this.#view.remove(this.#item);
  }

  /** Keeps these changed parts of the item out of patches, until the function that it gives is called. */
  withhold(changed: Iterable<Tree>): () => void {
    const hidden: Tree[] = [];
    const hide = (tree: Tree) => {
      if (!this.#view.isVisible(tree)) return;
      this.#view.unmarkVisible(tree);
      hidden.push(tree);
    };
    for (const tree of changed) {
      if (this.#view.isChangeTreeVisible(tree)) this.#noteMissed(tree);
    }
    forEachTree(treeOf(this.#item), hide);
    return () => hidden.forEach((tree) => this.#view.markVisible(tree));
  }

  /** Has the next patch carry the present value of each field that was withheld. */
  catchUp(): void {
    for (const [tree, fields] of this.#missed) {
      for (const field of fields) {
        if (!this.#mayHave(tree, field)) continue;
        const isSet = (Reflect.get(tree.ref, tree.encDescriptor.names[field]) ?? null) !== null;
        this.#changesOf(tree).set(field, isSet ? OPERATION.ADD : OPERATION.DELETE);
      }
    }
    this.#missed.clear();
  }

  /** Gives a new part the same audience as the item. */
  include({ parent, field, part }: Arrival): void {
    const view = this.#view;
    if (!view.isChangeTreeVisible(parent) || !this.#mayHave(parent, field)) return;
    view.markVisible(part);
    view.addTag(part, this.#tags());
    part.forEachChild((child: Tree, at: number) => this.include({ parent: part, field: at, part: child }));
  }

  /** Only a new copy will be right. */
  outdate(): void {
    this.#missedStructure = true;
  }

  #changesOf(tree: Tree): Map<number | Tree, OPERATION> {
    const id = tree.ref[$refId] as number;
    const changes = this.#view.changes.get(id) ?? new Map<number | Tree, OPERATION>();
    this.#view.changes.set(id, changes);
    return changes;
  }

  #tags(): number {
    let tags = this.isOwners ? OWNER_TAG : 0;
    for (const tag of treeOf(this.#item).tagViews?.keys() ?? []) {
      if (this.#view.hasTag(this.#item, tag)) tags |= tag;
    }
    return tags;
  }

  #mayHave(tree: Tree, field: number): boolean {
    const { isSchema, filter } = tree.encDescriptor;
    return !isSchema || (filter?.(tree.ref, field, this.#view) ?? true);
  }

  #noteMissed(tree: Tree): void {
    const { isSchema, encoders } = tree.encDescriptor;
    const note = (field: number) => {
      if (!this.#mayHave(tree, field)) return;
      if (!isSchema || encoders[field] === undefined) this.#missedStructure = true;
      else this.#missed.set(tree, (this.#missed.get(tree) ?? new Set<number>()).add(field));
    };
    tree.forEach(note);
    tree.unreliableRecorder?.forEach(note);
  }
}
