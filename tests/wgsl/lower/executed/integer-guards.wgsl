// Division, shifts, conversions, bit fields and clamps at the inputs that SPIR-V leaves undefined.
// in: 0 -1 0x80000000 33 1.0e20 -7
// out: -7 0 0x80000000 0 -1 33 0
// out: 66 -4 2147483520 0x80000000 4294967040 0
// out: 0 -1 0 32 32
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let zero = i32(in[0]);
    let minus_one = i32(in[1]);
    let lowest = i32(in[2]);
    let huge = bitcast<f32>(in[4]);
    let minus_seven = i32(in[5]);
    let results = array(
        minus_seven / zero, minus_seven % zero, lowest / minus_one, lowest % minus_one,
        minus_seven % 3, i32(in[3] / in[0]), (vec2(minus_seven) % zero).y,
        i32(in[3] << in[3]), minus_seven >> in[3], i32(huge), i32(-huge), i32(u32(huge)),
        i32(u32(-huge)),
        extractBits(minus_one, in[3], 4), extractBits(lowest, 31, in[3]), clamp(minus_seven, 5, zero),
        countLeadingZeros(zero), countTrailingZeros(zero));
    for (var i = 0; i < 18; i++) { out[i] = u32(results[i]); }
}
