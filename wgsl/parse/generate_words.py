#!/usr/bin/python3
"""Writes words.h and words.c beside this script: WGSL's words, and their hash table."""

import textwrap
from pathlib import Path

SLOT_COUNT = 2048
SIZES = "234"

# Each group gets consecutive numbers. A word that serves two purposes stands in its first group.
GROUPS = {
    "KEYWORD": """alias break case const const_assert continue continuing default diagnostic discard
        else enable false fn for if let loop override requires return struct switch true var
        while""",
    "RESERVED": """NULL Self abstract active alignas alignof as asm asm_fragment async attribute
        auto await become cast catch class co_await co_return co_yield coherent column_major
        common compile compile_fragment concept const_cast consteval constexpr constinit crate
        debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export
        extends extern external fallthrough filter final finally friend from fxgroup get goto
        groupshared highp impl implements import inline instanceof interface layout lowp macro
        macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept
        noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator
        package packoffset partition pass patch pixelfragment precise precision premerge priv
        protected pub public readonly ref regardless register reinterpret_cast require resource
        restrict self set shared sizeof smooth snorm static static_assert static_cast std
        subroutine super target template this thread_local throw trait try type typedef typeid
        typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl
        where with writeonly yield""",
    "SCALAR": "i32 u32 f32 f16 bool",
    "SHAPE": " ".join(
        [f"vec{n}{suffix}" for n in SIZES for suffix in ("", *"iufh")]
        + [f"mat{c}x{r}{suffix}" for c in SIZES for r in SIZES for suffix in ("", *"fh")]
    ),
    "GENERATOR": "array atomic buffer ptr",
    "SAMPLER": "sampler sampler_comparison",
    "TEXTURE": """texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array
        texture_multisampled_2d texture_depth_2d texture_depth_2d_array texture_depth_cube
        texture_depth_cube_array texture_depth_multisampled_2d texture_external texture_storage_1d
        texture_storage_2d texture_storage_2d_array texture_storage_3d""",
    "SPACE": "function private workgroup uniform storage immediate",
    "ACCESS": "read write read_write",
    "FORMAT": """rgba8unorm rgba8snorm rgba8uint rgba8sint rgba16unorm rgba16snorm rgba16uint
        rgba16sint rgba16float rg8unorm rg8snorm rg8uint rg8sint rg16unorm rg16snorm rg16uint
        rg16sint rg16float r32uint r32sint r32float rg32uint rg32sint rg32float rgba32uint
        rgba32sint rgba32float bgra8unorm r8unorm r8snorm r8uint r8sint r16unorm r16snorm r16uint
        r16sint r16float rgb10a2unorm rgb10a2uint rg11b10ufloat""",
    "MATH_FUNCTION": """abs acos acosh all any asin asinh atan atan2 atanh ceil clamp cos cosh
        degrees exp exp2 floor fma fract frexp inverseSqrt ldexp log log2 max min mix modf pow
        quantizeToF16 radians round saturate select sign sin sinh smoothstep sqrt step tan tanh
        trunc""",
    "GEOMETRY_FUNCTION": """cross determinant distance dot faceForward length normalize reflect
        refract transpose""",
    "BIT_FUNCTION": """countLeadingZeros countOneBits countTrailingZeros dot4I8Packed dot4U8Packed
        extractBits firstLeadingBit firstTrailingBit insertBits pack2x16float pack2x16snorm
        pack2x16unorm pack4x8snorm pack4x8unorm pack4xI8 pack4xI8Clamp pack4xU8 pack4xU8Clamp
        reverseBits unpack2x16float unpack2x16snorm unpack2x16unorm unpack4x8snorm unpack4x8unorm
        unpack4xI8 unpack4xU8""",
    "TEXTURE_FUNCTION": """textureDimensions textureGather textureGatherCompare textureLoad
        textureNumLayers textureNumLevels textureNumSamples textureSample
        textureSampleBaseClampToEdge textureSampleBias textureSampleCompare
        textureSampleCompareLevel textureSampleGrad textureSampleLevel textureStore""",
    "RUNTIME_FUNCTION": """arrayLength atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange
        atomicLoad atomicMax atomicMin atomicOr atomicStore atomicSub atomicXor bufferArrayView
        bufferLength bufferView dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth
        fwidthCoarse fwidthFine quadBroadcast quadSwapDiagonal quadSwapX quadSwapY storageBarrier
        subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBroadcast
        subgroupBroadcastFirst subgroupElect subgroupExclusiveAdd subgroupExclusiveMul
        subgroupInclusiveAdd subgroupInclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr
        subgroupShuffle subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor subgroupXor
        textureBarrier workgroupBarrier workgroupUniformLoad""",
    "CAST": "bitcast",
    # The rest are not declarations: they have a meaning only in their own place.
    "BUILTIN_VALUE": """clip_distances frag_depth front_facing global_invocation_id
        global_invocation_index instance_index local_invocation_id local_invocation_index
        num_subgroups num_workgroups position primitive_index sample_index sample_mask subgroup_id
        subgroup_invocation_id subgroup_size vertex_index workgroup_id workgroup_index""",
    "DEPTH_MODE": "less greater",
    "INTERPOLATION": "perspective linear flat",
    "SAMPLING": "center centroid sample first either",
    "SEVERITY": "off info warning error",
    "RULE": "derivative_uniformity subgroup_uniformity",
    "LANGUAGE_EXTENSION": """buffer_view fragment_depth immediate_address_space linear_indexing
        packed_4x8_integer_dot_product pointer_composite_access
        readonly_and_readwrite_storage_textures swizzle_assignment texture_and_sampler_let
        texture_formats_tier1 uniform_buffer_standard_layout unrestricted_pointer_parameters""",
    "OTHER": """align binding blend_src builtin compute fragment group id interpolate invariant
        location must_use size vertex workgroup_size dual_source_blending subgroups
        subgroup_size_control exchanged old_value whole""",
}

BANNER = "/* Generated by generate_words.py. */\n/* clang-format off */\n"

HEADER = """#ifndef WGSL_PARSE_WORDS_H
#define WGSL_PARSE_WORDS_H

#include <stdint.h>

enum wgsl_word {{
    WGSL_WORD_NONE,
{words}
    WGSL_WORD_COUNT
}};

/* The first and last word of each group. */
{bounds}

#define WGSL_WORD_IS(group, word) ((word) >= WGSL_FIRST_##group && (word) <= WGSL_LAST_##group)

/* Words by their FNV-1a hash, with linear probing. */
enum {{ WGSL_WORD_SLOT_COUNT = {slot_count} }};
extern const uint16_t wgsl_word_slots[WGSL_WORD_SLOT_COUNT];

const char *wgsl_word_text(enum wgsl_word word);

#endif
"""

SOURCE = """#include "wgsl/parse/words.h"

static const char texts[] =
{texts};

static const uint16_t offsets[WGSL_WORD_COUNT] = {{
{offsets}
}};

const uint16_t wgsl_word_slots[WGSL_WORD_SLOT_COUNT] = {{
{slots}
}};

const char *wgsl_word_text(enum wgsl_word word)
{{
    return texts + offsets[word];
}}
"""


def fnv1a(word: str) -> int:
    value = 0x811C9DC5
    for byte in word.encode():
        value = (value ^ byte) * 0x01000193 % 2**32
    return value


def wrap(items: list[str]) -> str:
    return textwrap.fill(" ".join(items), 100, initial_indent="    ", subsequent_indent="    ")


def header(groups: dict[str, list[str]]) -> str:
    return HEADER.format(
        words="\n".join(wrap([f"WGSL_WORD_{w}," for w in group]) for group in groups.values()),
        bounds="\n".join(
            f"#define WGSL_FIRST_{name} WGSL_WORD_{group[0]}\n"
            f"#define WGSL_LAST_{name} WGSL_WORD_{group[-1]}"
            for name, group in groups.items()
        ),
        slot_count=SLOT_COUNT,
    )


def source(words: list[str]) -> str:
    slots: dict[int, int] = {}
    offsets = [0]
    for number, word in enumerate(words):
        offsets.append(offsets[-1] + len(word) + 1)
        slot = fnv1a(word) % SLOT_COUNT
        while slot in slots:
            slot = (slot + 1) % SLOT_COUNT
        if word:
            slots[slot] = number
    return SOURCE.format(
        texts=wrap([f'"{word}\\0"' for word in words]),
        offsets=wrap([f"{offset}," for offset in offsets[:-1]]),
        slots=wrap([f"[{slot}]={number}," for slot, number in sorted(slots.items())]),
    )


def main() -> None:
    groups = {name: text.split() for name, text in GROUPS.items()}
    words = ["", *(word for group in groups.values() for word in group)]
    folder = Path(__file__).parent
    (folder / "words.h").write_text(BANNER + header(groups))
    (folder / "words.c").write_text(BANNER + source(words))


if __name__ == "__main__":
    main()
