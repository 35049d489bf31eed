// Each workgroup finds its memory zeroed, though the one before left it dirty, and a variable is
// zeroed each time its declaration is reached.
// groups: 64 1 1
// out: 0 3
@group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>>;

struct Cell { flag: bool, count: atomic<u32>, rows: array<vec3u, 5> }
var<workgroup> cells: array<Cell, 7>;
var<private> mine: array<u32, 3>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    var seen = mine[lane];
    for (var i = 0; i < 7; i++) {
        seen |= u32(cells[i].flag) | atomicLoad(&cells[i].count) | cells[i].rows[lane + 2].z;
    }
    workgroupBarrier();
    for (var i = 0; i < 7; i++) {
        cells[i].flag = true;
        atomicStore(&cells[i].count, 1);
        cells[i].rows[lane + 2].z = 1;
    }
    mine[lane] = 1;

    var total = 0u;
    for (var i = 0; i < 3; i++) {
        var fresh: u32;
        fresh++;
        total += fresh;
    }
    // Both words start as 0xdeadbeef.
    if group.x == 0 && lane == 0 { atomicSub(&out[0], 0xdeadbeef); }
    atomicAdd(&out[0], u32(seen != 0));
    atomicStore(&out[1], total);
}
