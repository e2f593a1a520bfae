// Answers a quiz, or a repro, with the Rapier physics engine:
//
//   node answer.mjs level.glb quiz.jsonl > answers.jsonl
//
// The quiz must be in glTF's axes. three.js only reads the level, which must be one file with no textures or
// compression. Circles are left unanswered, as Rapier has no such query.
import { readFileSync } from "node:fs";
import RAPIER from "@dimforge/rapier3d-compat";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [levelPath, quizPath] = process.argv.slice(2);
if (!quizPath) {
  console.error("usage: node answer.mjs LEVEL QUIZ > ANSWERS");
  process.exit(2);
}
globalThis.ProgressEvent ??= class extends Event {}; // the loader wants one for a .gltf's embedded buffer
const { scene } = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(levelPath)).buffer, "");
scene.updateMatrixWorld(true);
await RAPIER.init();
const { Ball, ColliderDesc, Cuboid, Ray, World } = RAPIER;
const vec = (list) => new Vector3(...list);

// As in Godot: once a mesh is marked for collision, only the marked ones are solid.
const level = new World(vec([0, 0, 0]));
const meshes = scene.getObjectsByProperty("isMesh", true);
const marked = meshes.filter((mesh) => /-(conv)?col(only)?$/.test(mesh.userData.name ?? mesh.parent.userData.name));
for (const mesh of marked.length ? marked : meshes) {
  const corners = mesh.geometry.clone().applyMatrix4(mesh.matrixWorld).attributes.position;
  const indices = mesh.geometry.index?.array ?? Array(corners.count).keys();
  level.createCollider(ColliderDesc.trimesh(corners.clone().array, Uint32Array.from(indices)));
}
level.step();

function cast(from, dir, max = 1e9) {
  return level.castRay(new Ray(vec(from), vec(dir).normalize()), max, true)?.timeOfImpact ?? null;
}

const crowd = new World(vec([0, 0, 0]));
const entities = new Map();

function remove(id) {
  if (entities.has(id)) crowd.removeCollider(entities.get(id), false);
  entities.delete(id);
}

function place({ id, pos, half, radius = 0 }) {
  if (!entities.has(id)) {
    entities.set(id, crowd.createCollider(half ? ColliderDesc.cuboid(...half) : ColliderDesc.ball(radius)));
    entities.get(id).id = id;
  }
  entities.get(id).setTranslation(vec(pos));
}

function overlap(center, shape, capacity = Infinity) {
  const ids = [];
  crowd.step(); // queries see changes only after a step
  crowd.intersectionsWithShape(center, { x: 0, y: 0, z: 0, w: 1 }, shape, (collider) => ids.push(collider.id) < capacity);
  return ids;
}

const ops = {
  place,
  remove: ({ id }) => remove(id),
  clear: () => [...entities.keys()].forEach(remove),
  ray: ({ from, dir, max }) => cast(from, dir, max),
  floor: ({ from }) => {
    const drop = cast(from, [0, -1, 0]);
    return drop === null ? null : from[1] - drop;
  },
  sphere: ({ at, radius, capacity }) => overlap(vec(at), new Ball(radius), capacity),
  box: ({ min, max, capacity }) => overlap(vec(min).lerp(vec(max), 0.5), new Cuboid(...vec(max).sub(vec(min)).divideScalar(2)), capacity),
};

for (const text of readFileSync(quizPath, "utf8").split("\n").filter((text) => text.trim())) {
  const line = JSON.parse(text);
  console.log(JSON.stringify({ ...line, got: ops[line.op]?.(line) }));
}
