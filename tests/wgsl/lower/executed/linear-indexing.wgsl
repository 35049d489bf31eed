// Each invocation of a 4x3x4 grid writes its workgroup's index at its own.
// groups: 2 3 2
// out: 0 0 1 1 2 2 3 3 4 4 5 5   0 0 1 1 2 2 3 3 4 4 5 5
// out: 6 6 7 7 8 8 9 9 10 10 11 11   6 6 7 7 8 8 9 9 10 10 11 11
requires linear_indexing;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Indices { @builtin(workgroup_index) group: u32, @builtin(num_workgroups) groups: vec3u }

@compute @workgroup_size(2, 1, 2)
fn main(@builtin(global_invocation_index) index: u32, indices: Indices) {
    out[index] = indices.group;
}
