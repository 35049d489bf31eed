// Storing a whole composite leaves its padding alone, be the copy inline, a loop or a function.
// out: 1 _ _ _  1.0 2.0 3.0 _  4.0 5.0 6.0 _
// out: 1 _ 2 _ 3 _ 4 _ 5 _ _ _
struct Spaced { @size(8) value: u32 }
struct Whole { head: u32, matrix: mat2x3f, tail: array<Spaced, 5> }
@group(0) @binding(1) var<storage, read_write> out: Whole;

@compute @workgroup_size(1)
fn main() {
    out = Whole(1, mat2x3f(1, 2, 3, 4, 5, 6),
                array(Spaced(1), Spaced(2), Spaced(3), Spaced(4), Spaced(5)));
}
