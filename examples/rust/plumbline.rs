//! Writes a Plumbline game log. Copy this file into your game.
//!
//! Each op returns a [`Line`]. Add its optional fields with `with`, and print it:
//! `writeln!(file, "{}", plumbline::floor(frame, feet.to_array()).with("got", height).with("tag", "feet"))`.
//!
//! | Line | Optional fields |
//! | --- | --- |
//! | header | axes, scale, cellSize, tolerance, floorDepth, ignoreBackFaces, excludeEdges, quiz |
//! | place | half, radius, category, solid |
//! | any query | got (an `Option` for a floor or a ray, ids for the rest), mask, ignore, tag |
//! | floor | node, room |
//! | circle, sphere, box | capacity, candidates |
//! | cache | worker, value, truth |
#![allow(dead_code)]

use std::fmt;

/// What a field can hold.
pub trait Value {
    fn json(&self) -> String;
}

impl Value for f64 {
    /// Rust prints the fewest digits that read back exactly. JSON has no NaN or infinity, so those are quoted.
    fn json(&self) -> String {
        if self.is_finite() { format!("{self:?}") } else { format!("\"{self}\"") }
    }
}

impl Value for str {
    fn json(&self) -> String {
        let mut out = String::from('"');
        for c in self.chars() {
            match c {
                '\0'..='\x1f' | '"' | '\\' => out += &format!("\\u{:04x}", c as u32),
                _ => out.push(c),
            }
        }
        out + "\""
    }
}

macro_rules! as_printed {
    ($($t:ty),*) => { $(impl Value for $t { fn json(&self) -> String { self.to_string() } })* };
}
as_printed!(bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl Value for f32 { fn json(&self) -> String { f64::from(*self).json() } }
impl Value for String { fn json(&self) -> String { self.as_str().json() } }
impl<T: Value + ?Sized> Value for &T { fn json(&self) -> String { (**self).json() } }
impl<T: Value> Value for Option<T> { fn json(&self) -> String { self.as_ref().map_or("null".into(), T::json) } }
impl<T: Value> Value for [T] { fn json(&self) -> String { format!("[{}]", self.iter().map(T::json).collect::<Vec<_>>().join(",")) } }
impl<T: Value> Value for Vec<T> { fn json(&self) -> String { self[..].json() } }
impl<T: Value, const N: usize> Value for [T; N] { fn json(&self) -> String { self[..].json() } }

/// One line of the log. It displays with no line end.
#[must_use]
pub struct Line(String);

impl Line {
    pub fn with(self, key: &str, value: impl Value) -> Line {
        Line(format!("{},{}:{}", self.0, key.json(), value.json()))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { write!(f, "{{{}}}", self.0) }
}

fn op(frame: u64, name: &str) -> Line { Line(format!("\"frame\":{frame}")).with("op", name) }

pub fn header() -> Line { Line("\"plumbline\":1".into()) }
pub fn place<T: Value>(frame: u64, id: impl Value, pos: [T; 3]) -> Line { op(frame, "place").with("id", id).with("pos", pos) }
pub fn remove(frame: u64, id: impl Value) -> Line { op(frame, "remove").with("id", id) }
pub fn clear(frame: u64) -> Line { op(frame, "clear") }
pub fn floor<T: Value>(frame: u64, from: [T; 3]) -> Line { op(frame, "floor").with("from", from) }
pub fn ray<T: Value>(frame: u64, from: [T; 3], dir: [T; 3], max: T) -> Line { op(frame, "ray").with("from", from).with("dir", dir).with("max", max) }
pub fn circle<T: Value>(frame: u64, at: [T; 3], radius: T) -> Line { op(frame, "circle").with("at", at).with("radius", radius) }
pub fn sphere<T: Value>(frame: u64, at: [T; 3], radius: T) -> Line { op(frame, "sphere").with("at", at).with("radius", radius) }
pub fn aabb<T: Value>(frame: u64, min: [T; 3], max: [T; 3]) -> Line { op(frame, "box").with("min", min).with("max", max) }
pub fn cache<T: Value>(frame: u64, key: &str, pos: [T; 3], hit: bool) -> Line { op(frame, "cache").with("key", key).with("pos", pos).with("hit", hit) }
