// Writes a Plumbline game log. Copy this file into your game.
//
//   const log = new Plumbline(console.log, { axes: "gltf" });
//   log.frame = tick;
//   log.floor(feet, { got: hit ? hit.point.y : null, tag: "feet" });

export type Vec = { x: number; y: number; z: number } | ArrayLike<number>;
export type Id = string | number | bigint;
export type Bits = number | bigint;

export interface Header {
  axes?: "gltf" | "godot" | "unity" | "unreal" | "blender";
  scale?: number;
  cellSize?: number;
  tolerance?: number;
  floorDepth?: number;
  ignoreBackFaces?: boolean;
  excludeEdges?: boolean;
  quiz?: boolean;
}
export interface Entity { half?: Vec; radius?: number; category?: Bits; solid?: boolean }
export interface Query { mask?: Bits; ignore?: readonly Id[]; tag?: string }
/** `got` is null for no hit. Left out, the query is drawn and not judged. */
export interface Cast extends Query { got?: number | null }
export interface List extends Query { got?: readonly Id[]; capacity?: number; candidates?: readonly Id[] }
export interface Lookup { worker?: number; value?: number | string | null; truth?: number | string | null }

const xyz = (v: Vec) => ("x" in v ? [v.x, v.y, v.z] : [v[0], v[1], v[2]]);

// JSON.stringify prints numbers exactly, but turns NaN into null and refuses a bigint.
const quoteOddNumbers = (_key: string, v: unknown) =>
  typeof v === "bigint" || (typeof v === "number" && !Number.isFinite(v)) ? String(v) : v;

export class Plumbline {
  frame = 0;
  private readonly print: (line: string) => void;

  /** `print` gets each line, with no line end. */
  constructor(print: (line: string) => void, header: Header = {}) {
    this.print = print;
    print(JSON.stringify({ plumbline: 1, ...header }, quoteOddNumbers));
  }

  place(id: Id, pos: Vec, more: Entity = {}) { this.line("place", { id, pos: xyz(pos), ...more, half: more.half && xyz(more.half) }); }
  remove(id: Id) { this.line("remove", { id }); }
  clear() { this.line("clear", {}); }
  floor(from: Vec, more: Cast & { node?: Id; room?: string } = {}) { this.line("floor", { from: xyz(from), ...more }); }
  ray(from: Vec, dir: Vec, max: number, more: Cast = {}) { this.line("ray", { from: xyz(from), dir: xyz(dir), max, ...more }); }
  circle(at: Vec, radius: number, more: List = {}) { this.line("circle", { at: xyz(at), radius, ...more }); }
  sphere(at: Vec, radius: number, more: List = {}) { this.line("sphere", { at: xyz(at), radius, ...more }); }
  box(min: Vec, max: Vec, more: List = {}) { this.line("box", { min: xyz(min), max: xyz(max), ...more }); }
  cache(key: string, pos: Vec, hit: boolean, more: Lookup = {}) { this.line("cache", { key, pos: xyz(pos), hit, ...more }); }

  private line(op: string, fields: object) {
    this.print(JSON.stringify({ frame: this.frame, op, ...fields }, quoteOddNumbers));
  }
}
