// Each place names another declaration that comes later, so that recovery from an error there
// must not leave the name in the tree without its dependency.
@compute @workgroup_size(A, B) fn main(@builtin(local_invocation_index) index: Index) {
    let x: Whole = a(1);
    var y: array<u32, C>;
    const z = D;
    const_assert E > 0;
    y[b(1)] = c(1);
    total += d(1);
    counts[e(1)]++;
    _ = f(1);
    g(1);
    if h(1) > 0 { return; } else if i(1) > 0 { } else { }
    switch j(1) { case F, G: { } default: { } }
    while k(1) > 0 { continue; }
    for (var n = l(1); n < m(1); n += o(1)) { break; }
    loop { continuing { p(1); break if q(1) > 0; } }
    @diagnostic(off, derivative_uniformity) { r(Pair(), &y); }
}
fn r(pair: Pair, y: ptr<function, array<u32, H>>) -> Result { return s(1); }
struct Pair { @align(I) @size(J) first: Member, second: u32 }
@id(K) override size: Size = L;
@group(M) @binding(N) var<storage, read_write> total: Total;
var<private> counts = array(O, P);
alias Index = u32; alias Whole = u32; alias Result = u32; alias Member = u32; alias Size = u32;
alias Total = u32;
const A = 1; const B = 1; const C = 2; const D = 1; const E = 1; const F = 1; const G = 2;
const H = 2; const I = 4; const J = 4; const K = 1; const L = 1; const M = 0; const N = 0;
const O = 1; const P = 1;
fn a(v: u32) -> u32 { return v; } fn b(v: u32) -> u32 { return v; }
fn c(v: u32) -> u32 { return v; } fn d(v: u32) -> u32 { return v; }
fn e(v: u32) -> u32 { return v; } fn f(v: u32) -> u32 { return v; }
fn g(v: u32) -> u32 { return v; } fn h(v: u32) -> u32 { return v; }
fn i(v: u32) -> u32 { return v; } fn j(v: u32) -> u32 { return v; }
fn k(v: u32) -> u32 { return v; } fn l(v: u32) -> u32 { return v; }
fn m(v: u32) -> u32 { return v; } fn o(v: u32) -> u32 { return v; }
fn p(v: u32) -> u32 { return v; } fn q(v: u32) -> u32 { return v; }
fn s(v: u32) -> u32 { return v; }
