// in: 1 0 5 6 1.0 2.0 3.0 4.0
// out: 6 4.0 5
requires immediate_address_space;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Data { index: u32, pair: vec2u, matrix: mat2x2f }
var<immediate> data: Data;

fn first(pair: ptr<immediate, vec2u>) -> u32 { return pair.x; }

@compute @workgroup_size(1)
fn main() {
    let copy = data;
    out[0] = data.pair[data.index];
    out[1] = bitcast<u32>(copy.matrix[copy.index].y);
    out[2] = first(&data.pair);
}
