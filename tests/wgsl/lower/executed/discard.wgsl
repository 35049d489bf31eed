// The left pixels discard. They write nothing more, and still take part in derivatives.
// out: 1 1 1 1  _ 10.0 _ 10.0  _ 5 _ 5
@group(0) @binding(1) var<storage, read_write> out: Results;
struct Results { before: array<u32, 4>, slopes: array<f32, 4>, atomics: array<atomic<u32>, 4> }

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, 1);
}

fn drop_left(x: f32) { if x < 1 { discard; } }

@fragment
fn shade(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = u32(position.x) + 2 * u32(position.y);
    out.before[pixel] = 1;
    drop_left(position.x);
    out.slopes[pixel] = dpdxFine(position.x * 10);
    atomicExchange(&out.atomics[pixel], 5);
    return vec4f(1);
}
