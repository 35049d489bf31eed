/* Address spaces, what each can hold, and the variables in them. WGSL #address-space. */
#include "wgsl/check/checker.h"

struct wgsl_memory wgsl_check_memory(struct wgsl_checker *checker,
                                     const struct wgsl_expression *space,
                                     const struct wgsl_expression *access)
{
    enum wgsl_word word = WGSL_CHECK_ENUMERANT(checker, space, SPACE);
    struct wgsl_memory memory = {WGSL_SPACE_FUNCTION + word - WGSL_WORD_function};

    memory.access = memory.space <= WGSL_SPACE_WORKGROUP ? WGSL_READ_WRITE : WGSL_READ;
    if (!access)
        return memory;
    word = WGSL_CHECK_ENUMERANT(checker, access, ACCESS);
    memory.access = WGSL_READ + word - WGSL_WORD_read;
    if (memory.space != WGSL_SPACE_STORAGE)
        wgsl_fail(checker->reporter, access->span,
                  "only the 'storage' address space takes an access mode");
    if (memory.access == WGSL_WRITE)
        wgsl_fail(checker->reporter, access->span, "'storage' is either 'read' or 'read_write'");
    return memory;
}

/* The type flags that a store type in this memory must not have. */
static unsigned forbidden_flags(struct wgsl_memory memory, const struct wgsl_type *type)
{
    enum { UNSHARED = WGSL_HAS_BOOL | WGSL_HAS_OVERRIDE_SIZE };

    switch (memory.space) {
    case WGSL_SPACE_WORKGROUP:
        /* A runtime-sized type here comes from a buffer view, which cannot hold a bool or an
         * atomic. */
        return type->flags & (WGSL_HAS_BOOL | WGSL_HAS_ATOMIC) ? WGSL_HAS_RUNTIME_SIZE : 0;
    case WGSL_SPACE_UNIFORM:
    case WGSL_SPACE_STORAGE:
        return UNSHARED | (memory.access == WGSL_READ ? WGSL_HAS_ATOMIC : 0);
    case WGSL_SPACE_IMMEDIATE:
        return UNSHARED | WGSL_HAS_ATOMIC | WGSL_HAS_ARRAY;
    default:
        return WGSL_HAS_RUNTIME_SIZE | WGSL_HAS_OVERRIDE_SIZE | WGSL_HAS_ATOMIC;
    }
}

static const char *reason_for(unsigned flags)
{
    if (flags & WGSL_HAS_BOOL)
        return ": a bool cannot be shared with the host";
    if (flags & WGSL_HAS_ATOMIC)
        return ": atomics need 'workgroup' or 'storage, read_write'";
    if (flags & WGSL_HAS_RUNTIME_SIZE)
        return ": only 'storage' can have a runtime size";
    if (flags & WGSL_HAS_OVERRIDE_SIZE)
        return ": only 'workgroup' can be sized by an override";
    return flags & WGSL_HAS_ARRAY ? ": it takes no arrays" : "";
}

static _Noreturn void fail_store_type(struct wgsl_checker *checker, struct wgsl_memory memory,
                                      const struct wgsl_type *type, struct wgsl_span span,
                                      unsigned flags)
{
    wgsl_fail(checker->reporter, span, "the '%s' address space cannot hold '%s'%s",
              wgsl_space_names[memory.space], wgsl_type_text(checker, type), reason_for(flags));
}

void wgsl_check_store_type(struct wgsl_checker *checker, struct wgsl_memory memory,
                           const struct wgsl_type *type, struct wgsl_span span)
{
    bool takes_buffers = memory.space >= WGSL_SPACE_WORKGROUP && memory.space <= WGSL_SPACE_STORAGE;
    unsigned flags = type->flags & forbidden_flags(memory, type);

    if (flags || type->kind > (takes_buffers ? WGSL_TYPE_BUFFER : WGSL_TYPE_ATOMIC))
        fail_store_type(checker, memory, type, span, flags);
}

static struct wgsl_memory memory_of(struct wgsl_checker *checker,
                                    const struct wgsl_declaration *var)
{
    const struct wgsl_expression *list = var->template_list;

    if (!list && !var->global)
        return (struct wgsl_memory){WGSL_SPACE_FUNCTION, WGSL_READ_WRITE};
    if (!list && !wgsl_is_handle(var->type))
        wgsl_fail(checker->reporter, var->span,
                  "a variable at module scope needs an address space, as in 'var<private>'");
    if (!list)
        return (struct wgsl_memory){WGSL_SPACE_HANDLE, WGSL_READ};
    if (list->count > 2)
        wgsl_fail(checker->reporter, list->span, "'var' takes at most 2 template arguments");

    struct wgsl_memory memory =
        wgsl_check_memory(checker, list->operands[0], list->count == 2 ? list->operands[1] : NULL);
    if ((memory.space == WGSL_SPACE_FUNCTION) != !var->global)
        wgsl_fail(checker->reporter, list->span, "a '%s' variable must be declared %s",
                  wgsl_space_names[memory.space],
                  var->global ? "in a function" : "at module scope");
    return memory;
}

/* WGSL #resource-interface. */
static void check_binding(struct wgsl_checker *checker, struct wgsl_declaration *var)
{
    const struct wgsl_attribute *group = wgsl_attribute(var->attributes, WGSL_WORD_group);
    const struct wgsl_attribute *binding = wgsl_attribute(var->attributes, WGSL_WORD_binding);

    if (!wgsl_is_resource(var)) {
        if (var->attributes)
            wgsl_fail(checker->reporter, var->attributes->span,
                      "only buffers, textures and samplers take @group and @binding");
        return;
    }
    if (!var->attributes && var->global->is_flawed)
        return; /* the parser may have left them out */
    if (!group || !binding)
        wgsl_fail(checker->reporter, var->span, "'%s' needs both @group and @binding",
                  var->name->text);
    var->group = wgsl_check_attribute_number(checker, group, 0);
    var->binding = wgsl_check_attribute_number(checker, binding, 0);
}

/* WGSL #var-decls. */
void wgsl_check_var(struct wgsl_checker *checker, struct wgsl_declaration *var)
{
    wgsl_check_initializer(checker, var);
    struct wgsl_memory memory = memory_of(checker, var);
    struct wgsl_span span = var->type_expression ? var->type_expression->span : var->span;

    var->space = memory.space;
    var->access = memory.access;
    if (memory.space != WGSL_SPACE_HANDLE)
        wgsl_check_store_type(checker, memory, var->type, span);
    if (var->type->flags & WGSL_HAS_RUNTIME_SIZE && memory.space != WGSL_SPACE_STORAGE)
        fail_store_type(checker, memory, var->type, span, WGSL_HAS_RUNTIME_SIZE);
    if (var->type->size > WGSL_MAX_VALUE_SIZE && !wgsl_is_resource(var))
        wgsl_fail_limit(checker->reporter, span, "this variable's size in bytes",
                        WGSL_MAX_VALUE_SIZE);

    if (var->initializer && memory.space > WGSL_SPACE_PRIVATE)
        wgsl_fail(checker->reporter, var->initializer->span,
                  "only 'function' and 'private' variables can have an initializer");
    if (var->initializer && var->global)
        wgsl_require_phase(checker, var->initializer, WGSL_PHASE_OVERRIDE,
                           "the initializer of a 'private' variable");
    check_binding(checker, var);
}
