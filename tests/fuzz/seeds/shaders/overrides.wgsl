@id(0) override width = 4u;
@id(1) override bias: i32 = -3;
@id(7) override on = false;
override scale: f32 = 1.5;
override half = width / 2 + ((width % 3) << 1u);
override picked = select(bias, -bias, (on && width > 2) || !on);
override mask = ((u32(bias) & 0xFF) | (width ^ 1)) >> (width & 3);
override least = min(max(bias, 0), abs(picked)) * i32(on);
override part = vec2(width, half).y + u32(vec3(bias)[1]);
var<workgroup> tile: array<u32, half * 2>;
var<private> start = vec2(bias, picked);
@group(0) @binding(0) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(width, half)
fn main(@builtin(local_invocation_index) i: u32) {
    tile[i] = mask + part;
    out[i / width] = f32(tile[1]) * scale + f32(clamp(start.y, bias, 100) % (least + 1));
}
