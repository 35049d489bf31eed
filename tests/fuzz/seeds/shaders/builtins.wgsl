const v = vec3(0.25, 0.5, -0.75);
const w = vec3f(1, 2, 3);
const a = acos(v) + asin(v) + atan(v) + atan2(v, w) + acosh(w) + asinh(v) + atanh(v);
const b = cos(v) + sin(v) + tan(v) + cosh(v) + sinh(v) + tanh(v) + degrees(v) + radians(w);
const c = exp(v) + exp2(v) + log(w) + log2(w) + pow(w, v) + sqrt(w) + inverseSqrt(w);
const d = ceil(v) + floor(v) + round(v) + trunc(v) + fract(v) + sign(v) + saturate(w);
const e = fma(v, w, v) + mix(v, w, 0.5) + step(v, w) + smoothstep(v, w, v) + ldexp(w, vec3(2));
const f = modf(v).fract + frexp(w).fract + quantizeToF16(w) + clamp(v, -w, w);
const g = cross(v, w) + normalize(w) + reflect(v, w) + refract(v, w, 0.5) + faceForward(v, w, v);
const h = dot(v, w) + length(w) + distance(v, w) + determinant(transpose(mat3x3(v, w, a)));
const i = countOneBits(7u) + countLeadingZeros(7u) + countTrailingZeros(8u) + reverseBits(1u) / 4;
const j = firstLeadingBit(-9i) + firstTrailingBit(8i) + extractBits(-9i, 1, 3) + insertBits(1i, 2, 3, 4);
const k = pack4x8snorm(v.xyzx) ^ pack4x8unorm(v.xyzx) ^ pack2x16float(w.xy) ^ pack2x16snorm(v.xy);
const l = unpack4x8snorm(k).xy + unpack2x16unorm(k) + unpack2x16float(0x3C00u);
const m = pack4xI8Clamp(unpack4xI8(k)) ^ pack4xU8(unpack4xU8(k)) ^ dot4U8Packed(k, 3u);
@group(0) @binding(0) var<storage, read_write> out: array<vec3f>;

@compute @workgroup_size(1)
fn main() {
    let x = out[0];
    let n = bitcast<vec3u>(x);
    out[1] = a + b + c + d + e + f + g + h + vec3(l, f32(i ^ m) + f32(j));
    out[2] = modf(x).whole + frexp(x).fract + ldexp(x, vec3i(n)) + smoothstep(v, w, x) + quantizeToF16(x);
    out[3] = vec3f(extractBits(n, n.x, 4) + insertBits(n, n, 2, n.y) + countLeadingZeros(n) + dot(n, n));
    out[4] = vec3f(unpack4xI8(pack4xU8Clamp(n.xyzx)).xyz + dot4I8Packed(n.x, n.y)) + saturate(x);
}
