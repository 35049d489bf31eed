// Whatever their size, the subgroups have distinct ids below their number, and hold everyone.
// out: 1 64
enable subgroups;
requires subgroup_id;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

var<workgroup> ids: atomic<u32>;
var<workgroup> members: atomic<u32>;

@compute @workgroup_size(64)
fn main(@builtin(subgroup_id) id: u32, @builtin(num_subgroups) count: u32) {
    let size = subgroupAdd(1u);
    if subgroupElect() {
        atomicAdd(&ids, 1u << id);
        atomicAdd(&members, size);
    }
    out[0] = u32(workgroupUniformLoad(&ids) == (1u << count) - 1);
    out[1] = workgroupUniformLoad(&members);
}
