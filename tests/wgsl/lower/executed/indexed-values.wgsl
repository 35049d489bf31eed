// Values that are indexed at run time: parameters, their parts, constants, and those of a loop.
// in: 1 2
// out: 6 9 30 3.0 63
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Inner { scale: u32, rows: array<array<u32, 3>, 2> }
struct Outer { matrix: mat2x2f, inner: Inner }
const fixed = Outer(mat2x2f(1, 2, 3, 4), Inner(1, array(array(1, 2, 3), array(10, 20, 30))));

fn sum_of_first_row(outer: Outer) -> u32 {
    var sum = 0u;
    for (var i = 0; i < 3; i++) { sum += outer.inner.rows[0][i]; }
    return sum;
}

@compute @workgroup_size(1)
fn main() {
    out[0] = sum_of_first_row(fixed);
    out[1] = sum_of_first_row(Outer(mat2x2f(), Inner(0, array(array(in[1], 3, 4), array(0, 0, 0)))));
    let named = fixed;
    out[2] = named.inner.rows[in[0]][in[1]];
    out[3] = bitcast<u32>(named.matrix[in[0]].x);
    var total = 0u;
    for (var i = 0u; i < 3; i++) {
        let fresh = Inner(i, array(array(0, 0, 0), array(0, 0, i + 20)));
        total += fresh.rows[in[0]][in[1]];
    }
    out[4] = total;
}
