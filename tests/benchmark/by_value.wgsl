// A table of 16 kB goes through a result, a let and a parameter. `in_place` reads the same rows.
struct Table { scale: f32, rows: array<vec4f, 1000> }
@group(0) @binding(0) var<storage, read_write> result: array<vec4f>;
@group(0) @binding(1) var<uniform> table: Table;

fn current() -> Table { return table; }
fn row(t: Table, index: u32) -> vec4f { return t.rows[index % 1000] * t.scale; }

@compute @workgroup_size(64)
fn by_value(@builtin(global_invocation_id) id: vec3u) {
    let t = current();
    result[id.x] = row(t, id.x) + t.rows[id.x * 7 % 1000];
}

@compute @workgroup_size(64)
fn in_place(@builtin(global_invocation_id) id: vec3u) {
    result[id.x] = table.rows[id.x % 1000] * table.scale + table.rows[id.x * 7 % 1000];
}
