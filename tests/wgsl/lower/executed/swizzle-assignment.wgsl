// Only the named components change, also where the right side changes the others.
// in: 1 9
// out: 2 _ 1 _  13 20 30 42  12 11 70 4  1 6 5 7  1 8 3  3
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4u>;

var<private> v = vec4u(1, 2, 3, 4);

fn spoil() -> vec2u { v.x = 50; v.z = 70; return vec2(9, 11); }

@compute @workgroup_size(1)
fn main() {
    out[0].zx = vec2(1, 2);

    out[1] = vec4(10, 20, 30, 40);
    out[1].wyx.zx += vec2(3, 2);

    v.yx += spoil();
    out[2] = v;

    var w = vec4u(1, 2, 3, 4);
    let p = &w;
    p.xzw[in[0]] = 5;
    p.zy[in[1]] = 6;
    p.wx[0] = 7;
    out[3] = w;

    var narrow = vec3u(1, 2, 3);
    narrow.zy.y = 8;
    out[4] = vec4(narrow, narrow.xzy[in[0]]);
}
