//! Prints every op and field, for testdata/logs/storeys.gltf.
mod plumbline;
use plumbline::*;

fn main() {
    let orc = "orc \"Grün\"\\\n\x01";
    for line in [
        header().with("axes", "gltf").with("cellSize", 2.5).with("ignoreBackFaces", false),
        place(1, orc, [0.1f32 as f64, 1.0 / 3.0, -1e-7]).with("radius", 0.5).with("category", 2),
        place(1, 7, [2f32, 7., 3.]).with("half", [1., 0.5, 1.]).with("solid", true),
        floor(1, [2., 9., 3.]).with("got", Some(7.5)).with("tag", "feet"),
        floor(1, [2., 9., 3.]).with("ignore", [7]).with("got", Some(5.)).with("node", "Upper").with("room", ""),
        floor(1, [f32::NAN, f32::INFINITY, f32::NEG_INFINITY]).with("got", None::<f32>),
        floor(1, [f32::MAX as f64, f32::from_bits(1) as f64, -123456789.12345679]).with("got", f64::NAN),
        ray(1, [2., 6., 3.], [0., -2., 0.], 100.).with("got", Some(1.)),
        circle(1, [0., 0., 0.], 5.).with("got", vec![orc, "7"]).with("capacity", 64),
        sphere(1, [0., 0., 0.], 1.).with("mask", 2).with("got", [orc]).with("candidates", [orc, "7"]),
        remove(2, orc),
        aabb(2, [-9.; 3], [9.; 3]).with("got", [7]),
        clear(3),
        aabb(3, [-9.; 3], [9.; 3]).with("got", Vec::<u32>::new()),
        cache(3, "12,40", [12., 0., 40.], true).with("worker", 3).with("value", 64).with("truth", 64),
    ] {
        println!("{line}");
    }
}
