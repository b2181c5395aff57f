#include "store/machines.h"

#include "store/sql.h"

void rt_machine_add(rt_db *db, const rt_validators *validators, const char *hardware,
                    char fingerprint[RT_FINGERPRINT_SIZE])
{
    rt_validators_fingerprint(validators, fingerprint);
    if (EXECUTE(db, "INSERT OR IGNORE INTO machines (fingerprint) VALUES (?)", TEXT(fingerprint))) {
        for (size_t i = 0; i < validators->count; i++)
            EXECUTE(db, "INSERT INTO validators (machine, key, value) VALUES (?, ?, ?)",
                    TEXT(fingerprint), TEXT(validators->rows[i].key),
                    TEXT(validators->rows[i].value));
    } else {
        /* A fingerprint is only a hash, and unlike machines must never mix. */
        rt_validators stored;
        rt_error error;
        if (rt_machine_get(db, fingerprint, &stored) &&
            !rt_validators_match(&stored, validators, &error))
            rt_db_fail(db, &error);
    }
    if (hardware)
        EXECUTE(db, "UPDATE machines SET hardware = ? WHERE fingerprint = ? AND hardware IS NULL",
                TEXT(hardware), TEXT(fingerprint));
}

bool rt_machine_get(rt_db *db, const char *fingerprint, rt_validators *validators)
{
    validators->count = 0;
    rt_cursor rows = QUERY(db, "SELECT key, value FROM validators WHERE machine = ? ORDER BY key",
                           TEXT(fingerprint));
    while (rt_step(&rows) && validators->count < RT_MAX_VALIDATORS) {
        rt_validator *row = &validators->rows[validators->count++];
        TAKE_TEXT(&rows, row->key);
        TAKE_TEXT(&rows, row->value);
    }
    return validators->count > 0 ||
           SCALAR(db, "SELECT 1 FROM machines WHERE fingerprint = ?", TEXT(fingerprint));
}

const char *rt_machine_hardware(rt_db *db, const char *fingerprint)
{
    rt_cursor row =
        QUERY(db, "SELECT hardware FROM machines WHERE fingerprint = ? AND hardware IS NOT NULL",
              TEXT(fingerprint));
    return rt_step(&row) ? rt_take_text(&row) : NULL;
}

int64_t rt_machines_count(rt_db *db, const char *except)
{
    return SCALAR(db, "SELECT count(*) FROM machines WHERE fingerprint != ?", TEXT(except));
}

rt_cursor rt_machines_list(rt_db *db, const char *except, rt_page page)
{
    return QUERY(db,
                 "SELECT fingerprint FROM machines WHERE fingerprint != ? ORDER BY fingerprint"
                 " LIMIT ? OFFSET ?",
                 TEXT(except), PAGE(page));
}

bool rt_machines_next(rt_cursor *rows, char fingerprint[RT_FINGERPRINT_SIZE])
{
    if (!rt_step(rows))
        return false;
    rt_copy_text(fingerprint, RT_FINGERPRINT_SIZE, rt_take_text(rows));
    return true;
}

bool rt_machine_after(rt_db *db, const char *previous, char fingerprint[RT_FINGERPRINT_SIZE])
{
    rt_cursor row = QUERY(
        db, "SELECT fingerprint FROM machines WHERE fingerprint > ? ORDER BY fingerprint LIMIT 1",
        TEXT(previous));
    return rt_machines_next(&row, fingerprint);
}

void rt_bandwidth_add(rt_db *db, const char *machine, const rt_bandwidth_record *record)
{
    EXECUTE(db,
            "INSERT OR IGNORE INTO bandwidth (machine, level, threads, bytes, gbps)"
            " VALUES (?, ?, ?, ?, ?)",
            TEXT(machine), TEXT(record->level), INT(record->threads), INT(record->bytes),
            REAL(record->gbps));
}

rt_cursor rt_bandwidth_list(rt_db *db, const char *machine)
{
    return QUERY(db,
                 "SELECT level, threads, bytes, gbps FROM bandwidth WHERE machine = ?"
                 " ORDER BY level, threads",
                 TEXT(machine));
}

bool rt_bandwidth_next(rt_cursor *rows, rt_bandwidth_record *record)
{
    if (!rt_step(rows))
        return false;
    TAKE_TEXT(rows, record->level);
    record->threads = (int)rt_take_int(rows);
    record->bytes = rt_take_int(rows);
    record->gbps = rt_take_real(rows);
    return true;
}
