// After each barrier, an invocation reads what one in another subgroup wrote before it.
// in: 3
// out: 189 0 4032 189
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

const SIZE = 64;
var<workgroup> slots: array<u32, SIZE>;
var<workgroup> total: atomic<u32>;

@compute @workgroup_size(SIZE)
fn main(@builtin(local_invocation_index) index: u32) {
    slots[index] = index * in[0];
    workgroupBarrier();
    let mirrored = slots[SIZE - 1 - index];
    if index == 0 { out[0] = mirrored; }
    if index == SIZE - 1 { out[1] = mirrored; }

    atomicAdd(&total, 2 * index);
    let sum = workgroupUniformLoad(&total);
    if index == SIZE - 1 { out[2] = sum; }

    storageBarrier();
    if index == SIZE / 2 { out[3] = out[0] + out[1] + out[2] - sum; }
}
