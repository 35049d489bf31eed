#include "wgsl/tree.h"

const char wgsl_operator_texts[WGSL_OPERATOR_COUNT][3] = {
    [WGSL_ADD] = "+",         [WGSL_SUBTRACT] = "-",
    [WGSL_MULTIPLY] = "*",    [WGSL_DIVIDE] = "/",
    [WGSL_REMAINDER] = "%",   [WGSL_AND] = "&",
    [WGSL_OR] = "|",          [WGSL_XOR] = "^",
    [WGSL_SHIFT_LEFT] = "<<", [WGSL_SHIFT_RIGHT] = ">>",
    [WGSL_EQUAL] = "==",      [WGSL_NOT_EQUAL] = "!=",
    [WGSL_LESS] = "<",        [WGSL_LESS_EQUAL] = "<=",
    [WGSL_GREATER] = ">",     [WGSL_GREATER_EQUAL] = ">=",
    [WGSL_SHORT_AND] = "&&",  [WGSL_SHORT_OR] = "||",
    [WGSL_NEGATE] = "-",      [WGSL_NOT] = "!",
    [WGSL_COMPLEMENT] = "~",
};

/* WGSL #root-ident-sec. */
struct wgsl_declaration *wgsl_root(const struct wgsl_expression *view)
{
    /* Every step, a buffer view included, has its base as its first operand. */
    while (view->kind != WGSL_EXPRESSION_IDENTIFIER)
        view = view->operands[0];
    return view->declaration->kind == WGSL_DECLARATION_LET ? view->declaration->root
                                                           : view->declaration;
}

const struct wgsl_attribute *wgsl_attribute(const struct wgsl_attribute *list, enum wgsl_word word)
{
    while (list && list->word != word)
        list = list->next;
    return list;
}

/* --- The order of dependencies --- */

/* A depth-first walk keeps its path in the globals themselves, since a chain of them has no limit.
 * A global has been entered if its `walk` is this one, and is on the path until `is_finished`. */
static struct wgsl_declaration *enter(struct wgsl_declaration *declaration,
                                      struct wgsl_declaration *user, uint32_t walk)
{
    declaration->global->visit = (struct wgsl_visit){.walk = walk, .user = user};
    return declaration;
}

static const struct wgsl_mention *current_mention(const struct wgsl_declaration *declaration)
{
    return &declaration->global->mentions[declaration->global->visit.next_mention - 1];
}

/* WGSL #declaration-and-scope. In recovery, the cycle is cut where the walk entered it. */
static void report_cycle(struct wgsl_module *module, const struct wgsl_declaration *last)
{
    enum { MAX_NOTES = 8 };
    struct wgsl_declaration *first = current_mention(last)->name->global;

    wgsl_report(&module->reporter, WGSL_ERROR, current_mention(last)->span,
                "'%s' depends on itself, and WGSL allows no recursion", first->name->text);
    for (unsigned notes = 0; last != first && notes < MAX_NOTES; notes++) {
        const struct wgsl_declaration *user = last->global->visit.user;

        wgsl_note(&module->reporter, current_mention(user)->span, "'%s' uses '%s' here",
                  user->name->text, last->name->text);
        last = user;
    }
    if (!module->reporter.recovers)
        wgsl_stop(&module->reporter);
    first->kind = WGSL_DECLARATION_BROKEN;
    first->global->is_flawed = true;
}

void wgsl_reach(const struct wgsl_module *module, const struct wgsl_declarations *roots,
                struct wgsl_declarations *reached)
{
    struct wgsl_module *scratch = (struct wgsl_module *)module;
    uint32_t walk = ++scratch->walk_count;

    reached->count = 0;
    VECTOR_FOR_EACH(struct wgsl_declaration *, root, roots) {
        struct wgsl_declaration *at =
            (*root)->global->visit.walk == walk ? NULL : enter(*root, NULL, walk);

        while (at) {
            struct wgsl_visit *visit = &at->global->visit;

            if (visit->next_mention == at->global->mention_count) {
                VECTOR_PUSH(module->reporter.job, reached, at);
                visit->is_finished = true;
                at = visit->user;
                continue;
            }
            struct wgsl_declaration *used =
                at->global->mentions[visit->next_mention++].name->global;
            if (used && used->global->visit.walk != walk)
                at = enter(used, at, walk);
            else if (used && !used->global->visit.is_finished &&
                     used->kind != WGSL_DECLARATION_BROKEN)
                report_cycle(scratch, at);
        }
    }
}
