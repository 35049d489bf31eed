// An index past the end, or a negative one, reaches the last element: never a neighbour, and never
// what lies behind the bound range.
// in: 1000 -1 7
// out: 7 7 3 3 30 5 9 0 0 8.0 _ 99
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Pair { first: array<u32, 3>, second: u32 }
var<workgroup> shared_pair: Pair;
var<private> private_pair: Pair;
const table = array(10u, 20, 30);

@compute @workgroup_size(1)
fn main() {
    let far = in[0];
    let negative = i32(in[1]);
    out[0] = in[far];
    out[1] = in[negative];
    let values = array(1, 2, in[2] - 4);
    out[2] = values[far];
    out[3] = vec3(1, 2, in[2] - 4)[negative];
    out[4] = table[far];
    shared_pair.first[far] = 5;
    private_pair.first[negative] = 9;
    out[5] = shared_pair.first[2];
    out[6] = private_pair.first[2];
    out[7] = shared_pair.second;
    out[8] = private_pair.second;
    var matrix = mat2x2f(1, 2, 4, 8);
    out[9] = bitcast<u32>(matrix[far][negative]);
    out[1000] = 99;
}
