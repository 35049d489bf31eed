// Indices that look bounded and are not keep their guards.
// in: 100 -3 0
// out: 4 4 4 4 4 4 4 4 4 4
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

fn advance(counter: ptr<function, i32>) { *counter += i32(in[0]); }

@compute @workgroup_size(1)
fn main() {
    var a = array(1u, 2, 3, 4);
    let far = in[0];
    let negative = i32(in[1]);
    for (var i = 0; i < 4; i++) { i += i32(far); out[0] = a[i]; }
    for (var i = 0; i < 4; i++) { advance(&i); out[1] = a[i]; }
    for (var i = 0; i < 4; i++) { let p = &i; *p = i32(far); out[2] = a[i]; }
    for (var i = 0; i <= 4; i++) { out[3] = a[i]; }
    for (var i = -2; i < 0; i++) { out[4] = a[i]; }
    for (var i = 1; i < 4; i += 0x7fffffff) { out[5] = a[i]; if i < 0 { break; } }
    out[6] = a[negative % 4];
    out[7] = a[min(negative, 3)];
    out[8] = a[(far & 7) + (far >> 31)];
    out[9] = a[clamp(negative, -1, 2)];
}
