/* Every pass, in the one order in which passes run. What a pass builds is offered only to those below
 * it. */

/* Not part of the walk. They come first, because they would fold some cures away. */
PASS(spirv_opt)
PASS(glsl_roundtrip)

/* The others have less to index once the names are gone, and may take constants at their word. */
PASS(strip_names)
PASS(freeze_spec_constants)
PASS(spec_composite_fix)

/* Whole-module passes that change functions, interfaces and storage. */
PASS(promote_f16)
PASS(f16_io)
PASS(f16_storage)
PASS(interpolate_whole_location)
PASS(handle_args_inline)
PASS(matrix_args_by_pointer)
PASS(drop_output)
PASS(bound_loops)
PASS(zero_init_workgroup)
PASS(shared_store_barrier)
PASS(kill_to_demote)
PASS(demote_before_writes)
PASS(grad_to_bias)
PASS(hoist_derivatives)
PASS(explicit_lod)
PASS(write_point_size)
PASS(clamp_point_size)
PASS(clamp_frag_depth)
PASS(nan_output_zero)
PASS(opaque_denormals)
PASS(paint)
PASS(paint_black)
PASS(blank)

/* Rewrites of memory access, images and subgroup operations. */
PASS(zero_init_locals)
PASS(lower_copy_logical)
PASS(clamp_tess_factors)
PASS(subgroup_size_override)
PASS(clamp_array_index)
PASS(combine_access_chains)
PASS(uniform_vector_load)
PASS(dref_2d_gather)
PASS(dref_cube_array_gather)
PASS(clamp_cube_lod)
PASS(atomic_store_exchange)
PASS(robust_quad_broadcast)
PASS(count_subgroups)
PASS(collapse_subgroup_min_max)
PASS(widen_f16_subgroup)
PASS(all_equal_ordered)
PASS(scalarize_all_equal)
PASS(subgroup_broadcast_f16)
PASS(broadcast_first_shuffle)

/* Guards, which the shader's own operations need and those built below do not. */
PASS(safe_int_divide)
PASS(mask_shift)
PASS(clamp_float_to_int)
PASS(clamp_bitfield)
PASS(rsqrt_clamp)
PASS(trig_range_reduce)
PASS(min_max_ignore_nan)
PASS(fuse_fma)
PASS(multiply_zero_wins)

/* Rewrites that expand an operation into simpler ones. */
PASS(scalar_length)
PASS(scalar_distance)
PASS(scalarize_unpack_half)
PASS(pack_half_infinity)
PASS(pack_unpack_4x8_norm)
PASS(sincos_polynomial)
PASS(atan2_expand)
PASS(atan2_signed_zero)
PASS(saturate_tanh)
PASS(reduce_float_remainder)
PASS(round_f64_floor)
PASS(trunc_f64_floor)
PASS(split_fma)
PASS(signed_remainder)
PASS(unsigned_find_msb)
PASS(int_builtins_expand)
PASS(unsigned_to_float)
PASS(switch_wide_range)
PASS(saturate_min_max_f16)
PASS(clamp_to_min_max)

/* The cures for any instruction. They also reach those that the passes above build. */
PASS(opaque)
PASS(expand)

/* Rewrites of the simple operations, which so also mend what the passes above build. */
PASS(widen_f16_math)
PASS(widen_narrow_ints)
PASS(scalarize_min_max_clamp)
PASS(min_max_signedness)
PASS(float_abs_bits)
PASS(float_negate_bits)
PASS(scalarize_quantize_f16)
PASS(spec_divide_unsigned)
PASS(unsigned_compare_zero)
PASS(splat_select_condition)
PASS(drop_identity_bitcast)
PASS(split_wide_bitcast)
PASS(scalarize_bitwise)

/* It only gives a hint. */
PASS(loop_dont_unroll)

/* It moves blocks about, and builds nothing that a rewrite needs to see. */
PASS(wrap_switch)

/* It sees the nulls that the others have made. */
PASS(explicit_zeros)

/* Passes that decorate, strip or set modes come last, so that they see the final code. */
PASS(strip_relaxed_precision)
PASS(select_relaxed_precision)
PASS(match_varying_precision)
PASS(invariant_position)
PASS(force_nonuniform)
PASS(promote_barriers)
PASS(no_contraction)
PASS(strip_depth_direction)
PASS(strip_float_controls)
PASS(add_float_controls)
