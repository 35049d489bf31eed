#include "audit/device/protocol.h"

struct transfer {
    struct os_channel channel;
    unsigned timeout;
    struct arena *arena; /* at the end that receives */
    os_error error;      /* the first */
};

/* Returns where the part is at this end. */
static void *move_part(struct transfer *transfer, const void *part, size_t size)
{
    if (transfer->error)
        return NULL;
    if (!transfer->arena) {
        transfer->error = os_send(transfer->channel, part, size, transfer->timeout);
        return (void *)part;
    }
    void *copy = arena_allocate(transfer->arena, MAX(size, 1));
    transfer->error = copy ? os_receive(transfer->channel, copy, size, 0) : OS_NO_MEMORY;
    return copy;
}

struct header {
    struct workload workload;
    size_t entry_point_size;
};

static void move_parts(struct transfer *transfer, struct header *header)
{
    struct workload *workload = &header->workload;

#define MOVE(member, count)                                                                        \
    workload->member = move_part(transfer, workload->member, (count) * sizeof *workload->member)

    MOVE(code.words, workload->code.size / sizeof(uint32_t));
    MOVE(partner.words, workload->partner.size / sizeof(uint32_t));
    MOVE(entry_point, header->entry_point_size);
    MOVE(constants, workload->constant_count);
    MOVE(resources, workload->resource_count);
    MOVE(bindings, workload->binding_count);
    MOVE(addresses, workload->address_count);
    MOVE(attributes, workload->attribute_count);
    MOVE(data, workload->data_size);
#undef MOVE
}

os_error protocol_send_workload(struct os_channel channel, const struct workload *workload,
                                unsigned timeout_milliseconds)
{
    struct header header = {*workload, strlen(workload->entry_point) + 1};
    struct transfer transfer = {channel, timeout_milliseconds};

    move_part(&transfer, &header, sizeof header);
    move_parts(&transfer, &header);
    return transfer.error;
}

os_error protocol_receive_workload(struct os_channel channel, struct arena *arena,
                                   struct workload *workload)
{
    struct header header = {0};
    struct transfer transfer = {channel, 0, arena, os_receive(channel, &header, sizeof header, 0)};

    move_parts(&transfer, &header);
    *workload = header.workload;
    return transfer.error;
}
