// Lists of records, such as a connection's viewers or a map's doors. Include ambit/client_c.h.
//
//   ambit_list viewers = {0};
//   for (int i = 0; i < screens; ++i) {
//     ambit_field target = ambit_integer_field(AMBIT_VIEWER_VIEW_TARGET, pawns[i]);
//     ambit_list_add(&viewers, AMBIT_FIELDS(target));
//   }
//   ambit_field field = ambit_list_field(AMBIT_CONNECTION_VIEWERS, viewers.data, viewers.size);
//   ambit_update_connection(client, 7, AMBIT_FIELDS(field));
//   ambit_list_free(&viewers);
#ifndef AMBIT_C_LISTS_H_
#define AMBIT_C_LISTS_H_

#include "ambit/c/export.h"
#include "ambit/c/fields.h"

#ifdef __cplusplus
extern "C" {
#endif

// All zeros is an empty list.
typedef struct ambit_list {
  const ambit_fields* data;
  uint32_t size;
  struct ambit_list_copies* copies;  // Null until something is added.
} ambit_list;

// Appends a copy of `record` and of all that it points at, which lasts until the list is freed.
// `data` may change. A list from ambit_find_list is copied first.
//
// If memory runs out, `data` is null from then on and `size` is not 0, so any call that is given
// the list refuses it.
AMBIT_API void ambit_list_add(ambit_list* list, ambit_fields record);

// Leaves it empty.
AMBIT_API void ambit_list_free(ambit_list* list);

#ifdef __cplusplus
}
#endif
#endif  // AMBIT_C_LISTS_H_
