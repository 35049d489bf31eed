/* Memory that invocations share, one scalar at a time, and the races in it: Vulkan's "Memory
 * Model". A cell is as wide as the narrowest access to it has been. */
#ifndef AUDIT_REFERENCE_MACHINE_CELLS_H
#define AUDIT_REFERENCE_MACHINE_CELLS_H

#include "audit/reference/machine/machine.h"

/* Any further kind is that of a read-modify-write which commutes with itself. */
enum access_kind {
    ACCESS_PLAIN,
    ACCESS_ATOMIC,        /* a load, a store or an exchange: of several writes, any one lasts */
    ACCESS_ORDER_MATTERS, /* any other, or several kinds together */
    ACCESS_FIRST_COMMUTING,
};

struct place {
    struct region *region;
    uint32_t offset;
    enum ir_scalar type;
    uint16_t kind;
    bool holds_address;

    /* What has led here. If that depends on an input, another input might avoid a race. */
    const struct scalar *pointer;
};

struct scalar cells_read(const struct lane *lane, const struct step *step, struct place place);
void cells_write(const struct lane *lane, const struct step *step, struct place place,
                 struct scalar value);

/* The content in the reference's own order of invocations, for a read-modify-write. */
struct scalar cells_content(const struct lane *lane, const struct step *step, struct place place);

/* The reference's address for a place, and the way back. A device has others. */
struct scalar cells_address_of(const struct scalar *pointer);
struct scalar cells_pointer_to(const struct run *run, const struct scalar *address,
                               const struct type *pointee);

#endif
