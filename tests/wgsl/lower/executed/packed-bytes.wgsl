// in: 0x80ff027f 0x02030405
// out: 384 1664 0x7f80ff05 0xff00ff05 0x01020304 -128 255
requires packed_4x8_integer_dot_product;
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let five = i32(in[1] & 0xff);
    out[0] = u32(dot4I8Packed(in[0], in[1]));
    out[1] = dot4U8Packed(in[0], in[1]);
    out[2] = pack4xI8Clamp(vec4(five, -1, -1000, 1000));
    out[3] = pack4xU8Clamp(vec4u(vec4(five, 256, 0, -1)));
    out[4] = pack4xI8(vec4(five + 255, 3, 2, 1));
    out[5] = u32(unpack4xI8(in[0]).w);
    out[6] = unpack4xU8(in[0]).z;
}
