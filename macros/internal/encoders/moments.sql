{#-
    How point_in_time_encode compares `known_at` with `as_of`. Two columns of one type, with no zone,
    compare as they are. Any other pair is read from its text, and never in the session's time zone. Where a
    value leaves the instant open, a target is known at the latest instant that it could mean, and a
    row is predicted at the earliest.

    Dates are often stored as timestamps, which moment_texts.sql finds out. So timestamps are read as
    text too, unless they are seen to be spread over the day.
-#}

{#- SQL for the two moments, in `history` and in `bertsort_rows`, and whether they are texts. -#}
{% macro _clock(relation, history, as_of) %}
    {% set known_type, asked_type = bertsort_sql._type_of(history, 'known_at'), bertsort_sql._type_of(relation, as_of) %}
    {% set known, asked = bertsort_sql._cell(history, 'known_at'), bertsort_sql._cell(relation, as_of, 'bertsort_rows') %}
    {% set kind = bertsort_sql._kind(known_type) %}
    {% set are_timestamps = known_type == asked_type and kind == 'timestamp' %}
    {% set is_text = known_type != asked_type or kind in ['text', 'other', 'boolean', 'zoned']
        or (are_timestamps and bertsort_sql._may_hold_dates(history, known.sql)) %}
    {{ return({
        'is_text': is_text,
        'known_at': bertsort_sql._moment_text(known) if is_text else known.sql,
        'as_of': bertsort_sql._moment_text(asked) if is_text else asked.sql,
        'known': known,
        'asked': asked,
        'name': as_of,
        'are_timestamps': are_timestamps,
        'is_known_exactly': are_timestamps or (kind in ['timestamp', 'zoned'] and known_type != 'DateTime'
            and not modules.re.match('(?i)timestamp_m?s|.*[(][0-5][,)]|datetime[(]', known_type)),
    }) }}
{% endmacro %}


{#- Whether one minute of the day has enough targets for `_with_midnights` to find any. A view must stay safe as its history changes. -#}
{% macro _may_hold_dates(history, known_at) %}
    {% if not bertsort_sql._is_building() or model.config.get('materialized') not in ['table', 'incremental'] %}{{ return(true) }}{% endif %}
    {% set heaped %}
        select case when 51 * max(minute_rows) > sum(minute_rows) then 1 else 0 end from (
            select sum(n_rows) as minute_rows from {{ history }} where kind = 'prior'
            group by extract(hour from {{ known_at }}), extract(minute from {{ known_at }})
        ) as by_minute
    {% endset %}
    {{ return(run_query(bertsort_sql._whole_query(heaped))[0][0] | int == 1) }}
{% endmacro %}


{% macro _moment_fault(kind, clock) %}
    {{ return({
        'unread': "known_at or '" ~ clock.name ~ "' holds text that is neither a number nor an ISO 8601 time such as "
            ~ '2024-01-31 09:30, so its order is unknown. Cast it to a date or a timestamp upstream.',
        'mixed': "known_at and '" ~ clock.name ~ "' hold different kinds of time, such as a number and a date. "
            ~ 'Cast both to one type upstream.',
    }[kind]) }}
{% endmacro %}


{#- The query refuses bad moments itself, but building a view does not run it. -#}
{% macro _check_moments(relation, history, clock) %}
    {% if clock.are_timestamps or not (clock.is_text and bertsort_sql._can_check_rows(relation) and bertsort_sql._describe(history)) %}
        {{ return(none) }}
    {% endif %}
    {% set moments %}
        select distinct {{ bertsort_sql._moment_text(clock.known) }} as moment, true as is_known from {{ history }} where kind = 'prior'
        union all
        select distinct {{ bertsort_sql._moment_text(clock.asked) }}, false from (select * from {{ relation }}) as bertsort_rows
    {% endset %}
    {% set summary %}
        select
            min(case when family is null then '"' || moment || '"' end), count(distinct nullif(family, 'endless')),
            count(zone_text), count(day_text)
        from ({{ bertsort_sql._read_moments(moments) }}) as read_moments
    {% endset %}
    {% set unread, n_families, n_zoned, n_times = run_query(summary).rows[0] %}
    {% if unread is not none %}
        {% do bertsort_sql._fail('point_in_time_encode', bertsort_sql._moment_fault('unread', clock) ~ ' One is ' ~ unread ~ '.') %}
    {% elif n_families > 1 %}
        {% do bertsort_sql._fail('point_in_time_encode', bertsort_sql._moment_fault('mixed', clock)) %}
    {% elif n_zoned > 0 and n_zoned < n_times %}
        {% do bertsort_sql._warn("of known_at and '" ~ clock.name ~ "', some times have a zone and some have none. So that "
            ~ "no target leaks in any zone, up to 26 hours of history go unused. Give both a zone upstream, or neither.") %}
    {% endif %}
{% endmacro %}
