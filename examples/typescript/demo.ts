// Prints every op and field, for testdata/logs/storeys.gltf.
import { Plumbline } from "./plumbline";

const orc = 'orc "Grün"\\\n\u0001';
const log = new Plumbline(console.log, { axes: "gltf", cellSize: 2.5, ignoreBackFaces: false });
log.frame = 1;
log.place(orc, { x: Math.fround(0.1), y: 1 / 3, z: -1e-7 }, { radius: 0.5, category: 2 });
log.place(7, new Float32Array([2, 7, 3]), { half: [1, 0.5, 1], solid: true });
log.floor([2, 9, 3], { got: 7.5, tag: "feet" });
log.floor([2, 9, 3], { ignore: [7], got: 5, node: "Upper", room: "" });
log.floor([NaN, Infinity, -Infinity], { got: null });
log.floor([3.4028234663852886e38, 2 ** -149, -123456789.12345679], { got: NaN });
log.ray([2, 6, 3], [0, -2, 0], 100, { got: 1 });
log.circle([0, 0, 0], 5, { got: [orc, 7n], capacity: 64 });
log.sphere([0, 0, 0], 1, { mask: 2, got: [orc], candidates: [orc, 7] });
log.frame = 2;
log.remove(orc);
log.box([-9, -9, -9], [9, 9, 9], { got: [7] });
log.frame = 3;
log.clear();
log.box([-9, -9, -9], [9, 9, 9], { got: [] });
log.cache("12,40", [12, 0, 40], true, { worker: 3, value: 64, truth: 64 });
