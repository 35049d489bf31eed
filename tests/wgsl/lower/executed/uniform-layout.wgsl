// A uniform buffer with the layout of a storage buffer, which Vulkan 1.1 forbids.
// in: 2 11 12 13 14 15 1.0 2.0 3.0 4.0 0x40003c00 0x44004200 21 22 23 24
// out: 13 15 4.0 2.0 3.0 22 23 15 3.0
enable f16;
requires uniform_buffer_standard_layout;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Inner { x: u32 }
struct Tight {
    index: u32, numbers: array<u32, 5>, matrix: mat2x2f, halves: mat2x2h, inner: Inner, next: u32,
    pair: vec2u,
}
@group(0) @binding(2) var<uniform> tight: Tight;

fn last(numbers: ptr<uniform, array<u32, 5>>) -> u32 { return numbers[tight.index * 50]; }

@compute @workgroup_size(1)
fn main() {
    let copy = tight;
    out[0] = tight.numbers[tight.index];
    out[1] = last(&tight.numbers);
    out[2] = bitcast<u32>(tight.matrix[tight.index - 1].y);
    out[3] = bitcast<u32>(f32(tight.halves[0][tight.index - 1]));
    out[4] = bitcast<u32>(f32(copy.halves[1].x));
    out[5] = copy.next;
    out[6] = tight.pair.x;
    out[7] = copy.numbers[4];
    out[8] = bitcast<u32>((copy.matrix * vec2f(0, 1)).x);
}
