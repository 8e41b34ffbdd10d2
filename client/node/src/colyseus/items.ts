// What the adapter needs to know of schema objects. Each has a tree, which records its changes.
import { $changes, type ChangeTree, type EncodeDescriptor, Metadata, type StateView } from '@colyseus/schema';

export type Viewable = Parameters<StateView['add']>[0];

export type Tree = ChangeTree<Viewable>;

const UNTAGGED = -1; // The tag of a bare view().
/** Takes the place of that in an item. */
export const OWNER_TAG = 1 << 30;

export function treeOf(object: object): Tree {
  return object[$changes] as Tree;
}

export function parentOf(tree: Tree): Tree | undefined {
  return tree.parent && treeOf(tree.parent);
}

export function forEachTree(tree: Tree, visit: (tree: Tree) => void): void {
  visit(tree);
  tree.forEachChild((child: Tree) => forEachTree(child, visit));
}

export function nameOf(tree: Tree, field?: number): string {
  const name = tree.ref.constructor.name;
  return field === undefined ? name : `${name}.${tree.encDescriptor.names[field]}`;
}

/** Throws unless a view decides who gets it, and adding it to one shows nothing else. */
export function checkPlace(item: Viewable, isItem: (object: Viewable) => boolean): void {
  const tree: Tree | undefined = item[$changes];
  if (!tree?.root) throw new TypeError("an item must be a schema object in the room's state");
  const collection = parentOf(tree);
  if (!collection || Metadata.isValidInstance(collection.ref) || !tree.isFiltered || tree.isVisibilitySharedWithParent) {
    throw new TypeError(`this ${nameOf(tree)} is not in a collection marked view(), without a tag, so others would get it`);
  }
  if (collection.isStreamCollection) {
    throw new TypeError(`this ${nameOf(tree)} is in a stream(), which sends it late; use view() and budgetBytes`);
  }
  for (let holder = parentOf(collection); holder; holder = parentOf(holder)) {
    if (isItem(holder.ref)) throw new TypeError(`this ${nameOf(tree)} is inside another item, a ${nameOf(holder)}`);
    const { tags, encoders } = holder.encDescriptor;
    const exposed = tags.findIndex((tag, field) => tag === UNTAGGED && encoders[field] !== undefined);
    if (exposed >= 0) {
      throw new TypeError(`${nameOf(holder, exposed)} would reach all who have any ${nameOf(tree)}; give its view() a tag`);
    }
  }
}

const retagged = new WeakMap<EncodeDescriptor, EncodeDescriptor>();

/**
 * Colyseus sends a field with a bare view() to all who have its object. In this object alone, not in
 * its class, such a field now needs OWNER_TAG.
 */
export function reserveForOwner(tree: Tree): void {
  const original = tree.encDescriptor;
  if (!original.tags.includes(UNTAGGED)) return;
  let descriptor = retagged.get(original);
  if (!descriptor) {
    const taken = original.tags.findIndex((tag = 0) => tag > 0 && (tag & OWNER_TAG) !== 0);
    if (taken >= 0) throw new TypeError(`${nameOf(tree, taken)} has the tag 1 << 30, which the adapter needs`);
    const tags = original.tags.map((tag) => (tag === UNTAGGED ? OWNER_TAG : tag));
    const filter = (ref: Viewable, field: number, view?: StateView) =>
      tags[field] === undefined || (view?.hasTag(ref, tags[field]) ?? false);
    retagged.set(original, (descriptor = { ...original, tags, filter }));
  }
  tree.encDescriptor = descriptor;
}
