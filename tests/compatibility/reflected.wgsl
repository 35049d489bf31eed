// Its reflection has every key, for names_test.py.
enable dual_source_blending;

struct Items { count: u32, items: array<vec4f> }
struct Blend { @location(0) @blend_src(0) colour: vec4f, @location(0) @blend_src(1) mask: vec4f }
struct Varyings { @builtin(position) @invariant position: vec4f, @location(0) uv: vec2f }

override width = 8u;
override lit = true;

@group(0) @binding(0) var<storage> list: Items;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var filtering: sampler;
@group(0) @binding(3) var result: texture_storage_2d<rgba8unorm, write>;
var<immediate> gain: f32;

@compute @workgroup_size(width)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    textureStore(result, id.xy, list.items[id.x] * gain);
}

@vertex
fn place(@location(0) corner: vec2f) -> Varyings {
    return Varyings(vec4f(corner, 0, 1), corner);
}

@fragment
fn shade(in: Varyings) -> Blend {
    return Blend(textureSample(picture, filtering, in.uv), vec4f(f32(lit)));
}
