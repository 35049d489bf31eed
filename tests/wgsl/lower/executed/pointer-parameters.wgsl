// One function takes pointers with different roots and paths, whose indices are evaluated once.
// in: 1 2 3
// out: 11 2 13 1 3 42 5 7
requires unrestricted_pointer_parameters, pointer_composite_access;
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Nest { one: u32, many: array<array<u32, 2>, 2> }
var<workgroup> tiles: array<Nest, 2>;
var<private> calls: u32;

fn next() -> u32 { calls++; return calls; }
fn add(to: ptr<function, u32>, amount: u32) { *to += amount; }
fn add_last(row: ptr<function, array<u32, 2>>) { add(&row[1], 10); }
fn length_of(numbers: ptr<storage, array<u32>>) -> u32 { return arrayLength(numbers); }
fn put(to: ptr<storage, u32, read_write>, source: ptr<workgroup, u32>) { *to = *source; }

@compute @workgroup_size(1)
fn main() {
    var lone = 1u;
    var nest = Nest(0, array(array(0, 0), array(0, 3)));
    add(&lone, 10);
    add(&nest.one, 2);
    let row = &nest.many[next()];
    add_last(row);
    out[0] = lone;
    out[1] = nest.one;
    out[2] = row[1];
    out[3] = calls;
    out[4] = length_of(&in);
    tiles[1].many[0][1] = 42;
    tiles[0].one = 5;
    tiles[1].one = 7;
    put(&out[5], &tiles[in[0]].many[0][in[0]]);
    put(&out[6], &tiles[0].one);
    put(&out[7], &tiles[in[2]].one);
}
