// Composites that are too large to copy in line, between every form of memory.
// in: 1 2 3 4 5 6 7 8 9 10 11 12
// out: 7 8 9 10 11 12 1 2 3 4 5 6   2 3 4 5 6 7   7 8 9 10 11 12
requires buffer_view, uniform_buffer_standard_layout;
struct Row { head: u32, rest: array<u32, 5> }
@group(0) @binding(0) var<storage> in: array<Row>;
@group(0) @binding(1) var<storage, read_write> out: Results;
@group(0) @binding(2) var<uniform> rows: array<Row, 2>;
struct Results { swapped: array<Row, 2>, shifted: Row, last: Row }
var<workgroup> scratch: buffer<48>;

@compute @workgroup_size(1)
fn main() {
    let one = in[0].head;
    out.swapped = array(in[one], rows[one - 1]);
    *bufferView<array<Row, 2>>(&scratch, 0) = rows;
    out.shifted = *bufferView<Row>(&scratch, 4 * one);
    out.last = bufferView<array<Row>>(&scratch, 0)[one];
}
