{#-
    How point_in_time_encode compares `known_at` with `as_of`. Two columns of one type compare as
    they are. Any other pair is read from its text, and never in the session's time zone. Where a
    value leaves the instant open, a target is known at the latest instant that it could mean, and a
    row is predicted at the earliest.
-#}

{#- SQL for the two moments, in `history` and in `bertsort_rows`, and whether they are texts. -#}
{% macro _clock(relation, history, as_of) %}
    {% set known_type, asked_type = bertsort_sql._type_of(history, 'known_at'), bertsort_sql._type_of(relation, as_of) %}
    {% set asked = 'bertsort_rows.' ~ bertsort_sql._column(relation, as_of) %}
    {% set is_text = known_type != asked_type or not modules.re.match('(?i)date|time|u?\\w*int|float|real|double|decimal|numeric', known_type) %}
    {% set as_text = bertsort_sql._moment_text %}
    {{ return({
        'is_text': is_text,
        'known_at': as_text('known_at') if is_text else 'known_at',
        'as_of': as_text(asked) if is_text else asked,
        'name': as_of,
        'is_known_exactly': modules.re.match('(?i)timestamp(_ns|_ntz)?( with.*)?$', known_type) is not none,
    }) }}
{% endmacro %}


{#- `rows`, which has a text `moment` and `is_known`, plus the parts of that text. Only moments of one
    `family` can be compared. It is NULL for a text that is not a time. -#}
{% macro _read_moments(rows) %}
    {%- set part = bertsort_sql._regexp_part %}
    {%- set clock_time = '[0-9]{2}(?::[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?)?' %}
    {%- set offset = ' ?(?:Z|UTC|[+-][0-9]{2}(?::?[0-9]{2}){0,2})' %}
    select
        *,
        case
            when moment in ('infinity', '-infinity', 'inf', '-inf') then 'endless'
            when day_text is not null then 'time'
            when number_text is not null then 'number'
            when period_text is not null then translate(period_text, '123456789', '000000000')
        end as family
    from (
        select
            *,
            {{ part('moment', '^([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[T ]' ~ clock_time ~ '(?:' ~ offset ~ ')?)?$') }} as day_text,
            {{ part('moment', '^.{10}[T ](' ~ clock_time ~ ')') }} as clock_text,
            {{ part('moment', '^.{10}[T ]' ~ clock_time ~ '(' ~ offset ~ ')$') }} as zone_text,
            {{ part('moment', '^(-?[0-9]*[.]?[0-9]+(?:[eE][+-]?[0-9]+)?)$') }} as number_text,
            {{ part('moment', '^([0-9]{4}-(?:[0-9]{2,3}|W[0-9]{2}(?:-[1-7])?)|[0-9]{8}T[0-9]{4,6}Z?|[0-9]{2}:[0-9]{2}(?::[0-9]{2})?)$') }} as period_text
        from ({{ rows }}) as unread
    ) as parts
{% endmacro %}


{#- `rows` plus each moment's `place` on one line. -#}
{% macro _placed_moments(rows, clock) %}
    {%- set exact = 'decimal(30, 9)' %}
    {%- set fill = "case when is_known and " ~ ('false' if clock.is_known_exactly else 'true')
        ~ " then '23:59:59.999999999' else '00:00:00.000000000' end" %}
    {%- set seconds -%}
        cast({{ bertsort_sql._days_since_1970('cast(day_text as date)') }} as bigint) * 86400
        + cast(substr(full_clock, 1, 2) as integer) * 3600
        + cast(substr(full_clock, 4, 2) as integer) * 60
        + cast(substr(full_clock, 7, 2) as integer)
        - case
            when zone_text is not null then case when zone_text like '%-%' then -1 else 1 end * (
                cast(substr(zone_digits, 1, 2) as integer) * 3600 + cast(substr(zone_digits, 3, 2) as integer) * 60
                + cast(substr(zone_digits, 5, 2) as integer)
            )
            {#- Clocks run from 12 hours behind UTC to 14 ahead. #}
            when n_zoned > 0 then case when is_known then -12 else 14 end * 3600
            else 0
        end
    {%- endset %}
    select
        *,
        coalesce(
            case
                when family = 'endless' then cast(case when moment like '-%' then -1e20 else 1e20 end as {{ exact }})
                when least_family <> most_family then null
                when family = 'time'
                    then cast({{ seconds }} as {{ exact }}) + cast('0.' || substr(full_clock, 10, 9) as decimal(10, 9))
                else cast(coalesce(number_text, translate(period_text, '-:WTZ', '')) as {{ exact }})
            end,
            case when family is not null and least_family <> most_family
                then {{ bertsort_sql._sql_error('bertsort_sql.point_in_time_encode: ' ~ bertsort_sql._moment_fault('mixed', clock), exact) }}
                else {{ bertsort_sql._sql_error('bertsort_sql.point_in_time_encode: ' ~ bertsort_sql._moment_fault('unread', clock), exact) }}
            end
        ) as place
    from (
        select
            *,
            coalesce(clock_text, '') || substr({{ fill }}, length(coalesce(clock_text, '')) + 1) as full_clock,
            translate(zone_text, ' :+-ZUTC', '') || '000000' as zone_digits,
            count(zone_text) over () as n_zoned,
            min(nullif(family, 'endless')) over () as least_family,
            max(nullif(family, 'endless')) over () as most_family
        from ({{ bertsort_sql._read_moments(rows) }}) as read_moments
    ) as completed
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
    {% set is_timestamp = 'timestamp' in bertsort_sql._type_of(history, 'known_at') | lower %}
    {% if not (bertsort_sql._is_building() and bertsort_sql._describe(relation) and bertsort_sql._describe(history)) %}
        {{ return(none) }}
    {% endif %}
    {% set moments %}
        select {{ clock.known_at }} as moment, true as is_known from {{ history }} where kind = 'prior'
        union
        select {{ clock.as_of }}, false from (select * from {{ relation }}) as bertsort_rows
    {% endset %}
    {% if clock.is_text %}
        {% set summary %}
            select
                min(case when family is null then '"' || moment || '"' end), count(distinct nullif(family, 'endless')),
                count(zone_text), count(day_text)
            from ({{ bertsort_sql._read_moments(moments) }}) as read_moments
        {% endset %}
        {% set unread, n_families, n_zoned, n_times = run_query(summary).rows[0] %}
        {% if unread is not none %}
            {% do bertsort_sql._encoder_error('point_in_time_encode', bertsort_sql._moment_fault('unread', clock) ~ ' One is ' ~ unread ~ '.') %}
        {% elif n_families > 1 %}
            {% do bertsort_sql._encoder_error('point_in_time_encode', bertsort_sql._moment_fault('mixed', clock)) %}
        {% elif 0 < n_zoned < n_times %}
            {% do bertsort_sql._warn("of known_at and '" ~ clock.name ~ "', some times have a zone and some have none. So that "
                ~ "no target leaks in any zone, up to 26 hours of history go unused. Give both a zone upstream, or neither.") %}
        {% endif %}
    {% endif %}
    {% if is_timestamp %}
        {% set past_midnight %}
            select count(case when is_known then 1 end), count(*)
            from ({{ moments }}) as moments
            where cast(moment as {{ dbt.type_string() }}) like '%:%'
                and cast(moment as {{ dbt.type_string() }}) not like '%00:00:00%'
        {% endset %}
        {% set n_known, n_all = run_query(past_midnight).rows[0] %}
        {% if n_all and not n_known %}
            {% do bertsort_sql._warn("every known_at is at midnight, and '" ~ clock.name ~ "' has times of day. If known_at is "
                ~ "really a date, a row sees its own day's targets: cast it to a date upstream.") %}
        {% endif %}
    {% endif %}
{% endmacro %}
