#include "store/undo.h"

#include <string.h>

/* Follows the key and the value that it describes, as the log is read from its end. */
struct note {
    size_t key_length, value_length;
    MDB_dbi table;
    bool existed;
};

int undo_note(struct buffer *log, MDB_txn *transaction, MDB_dbi table, MDB_val key)
{
    MDB_val value = { 0, "" };
    int status = mdb_get(transaction, table, &key, &value);
    if (status && status != MDB_NOTFOUND)
        return status;

    struct note note = { key.mv_size, value.mv_size, table, !status };
    buffer_add(log, key.mv_data, key.mv_size);
    buffer_add(log, value.mv_data, value.mv_size);
    buffer_add(log, &note, sizeof note);
    return 0;
}

int undo_back_to(struct buffer *log, MDB_txn *transaction, size_t length)
{
    int status = 0;
    while (!status && log->length > length) {
        struct note note;
        memcpy(&note, log->data + log->length - sizeof note, sizeof note);
        log->length -= note.key_length + note.value_length + sizeof note;

        MDB_val key = { note.key_length, log->data + log->length };
        MDB_val value = { note.value_length, log->data + log->length + note.key_length };
        status = note.existed ? mdb_put(transaction, note.table, &key, &value, 0)
                              : mdb_del(transaction, note.table, &key, NULL);
    }
    return status;
}
