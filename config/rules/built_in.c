#include "config/rules/database.h"
#include "config/rules/match.h"

static const struct rule built_in_rules[] = {
#include "config/drivers.inc"
};

bool database_add_built_in(struct database *database)
{
    return database_add_table(database, built_in_rules, COUNT_OF(built_in_rules));
}
