{#- Written by `make macros`, from bertsort_sql/dbt/generated_macros.py. Edit that. -#}

{% macro _version() -%}
    {{ return('0.2.0') }}
{%- endmacro %}

{% macro _encoder_format_version() -%}
    {{ return(3) }}
{%- endmacro %}

{% macro _seed_format_version() -%}
    {{ return(2) }}
{%- endmacro %}

{% macro _code_record_version() -%}
    {{ return(1) }}
{%- endmacro %}

{% macro _row_joiner() -%}
    {{ return(" || '|' || ") }}
{%- endmacro %}

{% macro _rounded_ids() -%}
    {{ return('holds floats too large to tell neighbouring IDs apart, as when one missing value makes floats of whole numbers. Read the column from its source as text or as whole numbers.') }}
{%- endmacro %}

{% macro _respellings() -%}
    {{ return([['^(-?[0-9]+)([.]00?)?$', '[0-9]{16}', [['.00|', '|'], ['.0|', '|']]], ['(?i)^(true|false|[01]([.]0)?)$', '[2-9]|[0-9]{2}', [['|true|', '|1|'], ['|1.0|', '|1|'], ['|false|', '|0|'], ['|0.0|', '|0|']]], ['^[0-9]{4}-[0-9]{2}-[0-9]{2}', None, [['+00:00|', '|'], ['+00|', '|'], ['.000000|', '|'], ['.000|', '|'], [' 00:00:00|', '|'], ['t00:00:00|', '|']]], ['', None, [['_', ' '], ['\xa0', ' ']]], ["['’]", None, [['’', "'"]]], ['[0-9].*([-–]| to ).*[0-9]', None, [['–', '-'], [' to ', '-'], ['- ', '-']]], ['[<>]', None, [['< ', '<'], ['> ', '>'], ['= ', '=']]], ['[^ _-]{3}[ _-][^ _-]', '[0-9+/]', [['--', '~~'], ['-|', '~|'], ['|-', '|~'], ['-', '']]], ['[0-9]', None, [[' 0', '_0'], [' 1', '_1'], [' 2', '_2'], [' 3', '_3'], [' 4', '_4'], [' 5', '_5'], [' 6', '_6'], [' 7', '_7'], [' 8', '_8'], [' 9', '_9']]], ['', None, [[' ', '']]]]) }}
{%- endmacro %}

{% macro _retypings() -%}
    {{ return([['^(-?[0-9]+)([.]00?)?$', '[0-9]{16}', [['.00|', '|'], ['.0|', '|']]], ['(?i)^(true|false|[01]([.]0)?)$', '[2-9]|[0-9]{2}', [['|true|', '|1|'], ['|True|', '|1|'], ['|TRUE|', '|1|'], ['|1.0|', '|1|'], ['|false|', '|0|'], ['|False|', '|0|'], ['|FALSE|', '|0|'], ['|0.0|', '|0|']]], ['^[0-9]{4}-[0-9]{2}-[0-9]{2}', None, [['+00:00|', '|'], ['+00|', '|'], ['.000000|', '|'], ['.000|', '|'], [' 00:00:00|', '|'], ['T00:00:00|', '|']]]]) }}
{%- endmacro %}

{% macro _case_matters() -%}
    {{ return('[0-9] ?([mM](Wh?|Hz|Pa|[AJNV])\\b|[mM]Ω|[KMGT][bB]\\b)|^[0-9]+[mM]$') }}
{%- endmacro %}

{% macro _key_forms() -%}
    {{ return([['number', ''], ['number', '.00'], ['number', '.0'], ['day', ''], ['day', '+00:00'], ['day', '+00'], ['day', '.000000'], ['day', '.000000+00:00'], ['day', '.000000+00'], ['day', '.000'], ['day', '.000+00:00'], ['day', '.000+00'], ['day', ' 00:00:00'], ['day', ' 00:00:00+00:00'], ['day', ' 00:00:00+00'], ['day', ' 00:00:00.000000'], ['day', ' 00:00:00.000000+00:00'], ['day', ' 00:00:00.000000+00'], ['day', ' 00:00:00.000'], ['day', ' 00:00:00.000+00:00'], ['day', ' 00:00:00.000+00'], ['day', 'T00:00:00'], ['day', 'T00:00:00+00:00'], ['day', 'T00:00:00+00'], ['day', 'T00:00:00.000000'], ['day', 'T00:00:00.000000+00:00'], ['day', 'T00:00:00.000000+00'], ['day', 'T00:00:00.000'], ['day', 'T00:00:00.000+00:00'], ['day', 'T00:00:00.000+00'], ['1', '1'], ['1', '1.00'], ['1', 'true'], ['1', 'True'], ['1', 'TRUE'], ['1', '1.0'], ['0', '0'], ['0', '0.00'], ['0', 'false'], ['0', 'False'], ['0', 'FALSE'], ['0', '0.0']]) }}
{%- endmacro %}

{% macro _kind_patterns() -%}
    {{ return([['text', '(text|citext|n?(var)?char|character( varying)?|string)([(][a-z0-9]+[)])?( collate.*)?'], ['integer', 'u?(tiny|small|big|huge)?int(eger|[0-9]*)|(number|numeric|decimal)[(][0-9]+, ?0[)]'], ['decimal', '(number|(big)?numeric|decimal)([(][0-9, ]+[)])?'], ['float', 'float[0-9]*|real|double( precision)?'], ['boolean', 'bool(ean)?'], ['date', 'date(32)?'], ['timestamp', '(timestamp(_ntz|_[mn]?s)?|datetime(64)?)([(][0-9]+[)])?( without time zone)?'], ['zoned', 'timestamp(_?l?tz([(][0-9][)])?|.* with time zone)|datetime(64)?[(].*[a-z].*[)]']]) }}
{%- endmacro %}

{% macro _utc_time_text() -%}
    {{ return('^((?:[0-9]{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)|(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)-02-29)(?:[T ](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]+)?)?(?:Z|[+]00(?::?00)?)?)?)$') }}
{%- endmacro %}

{% macro _number_kinds() -%}
    {{ return(['integer', 'decimal', 'float']) }}
{%- endmacro %}

{% macro _seed_escapes() -%}
    {{ return([['%_', ''], ['%0A', '\n'], ['%0D', '\r'], ['%23', '#'], ['%24', '$'], ['%27', "'"], ['%5C', '\\'], ['%25', '%']]) }}
{%- endmacro %}

{% macro _least_known_fraction() -%}
    {{ return(0.6666666666666666) }}
{%- endmacro %}

{% macro _most_disagreement() -%}
    {{ return(0.2) }}
{%- endmacro %}

{% macro _fewest_targets() -%}
    {{ return(100) }}
{%- endmacro %}

{% macro _known_margin() -%}
    {{ return(2) }}
{%- endmacro %}

{% macro _refused_in_bigquery_names() -%}
    {{ return("[^\\w &%=+:'<>#|\\u002d-\\u002d\\u005f-\\u005f\\u00ad-\\u00ad\\u0300-\\u034f\\u0360-\\u036f\\u0483-\\u0486\\u0488-\\u0489\\u058a-\\u058a\\u0591-\\u05a1\\u05a3-\\u05b9\\u05bb-\\u05bd\\u05bf-\\u05bf\\u05c1-\\u05c2\\u05c4-\\u05c4\\u064b-\\u0655\\u0670-\\u0670\\u06d6-\\u06dc\\u06de-\\u06e4\\u06e7-\\u06e8\\u06ea-\\u06ed\\u0711-\\u0711\\u0730-\\u074a\\u07a6-\\u07b0\\u0901-\\u0903\\u093c-\\u093c\\u093e-\\u094d\\u0951-\\u0954\\u0962-\\u0963\\u0981-\\u0983\\u09bc-\\u09bc\\u09be-\\u09c4\\u09c7-\\u09c8\\u09cb-\\u09cd\\u09d7-\\u09d7\\u09e2-\\u09e3\\u0a02-\\u0a02\\u0a3c-\\u0a3c\\u0a3e-\\u0a42\\u0a47-\\u0a48\\u0a4b-\\u0a4d\\u0a70-\\u0a71\\u0a81-\\u0a83\\u0abc-\\u0abc\\u0abe-\\u0ac5\\u0ac7-\\u0ac9\\u0acb-\\u0acd\\u0b01-\\u0b03\\u0b3c-\\u0b3c\\u0b3e-\\u0b43\\u0b47-\\u0b48\\u0b4b-\\u0b4d\\u0b56-\\u0b57\\u0b82-\\u0b82\\u0bbe-\\u0bc2\\u0bc6-\\u0bc8\\u0bca-\\u0bcd\\u0bd7-\\u0bd7\\u0c01-\\u0c03\\u0c3e-\\u0c44\\u0c46-\\u0c48\\u0c4a-\\u0c4d\\u0c55-\\u0c56\\u0c82-\\u0c83\\u0cbe-\\u0cc4\\u0cc6-\\u0cc8\\u0cca-\\u0ccd\\u0cd5-\\u0cd6\\u0d02-\\u0d03\\u0d3e-\\u0d43\\u0d46-\\u0d48\\u0d4a-\\u0d4d\\u0d57-\\u0d57\\u0d82-\\u0d83\\u0dca-\\u0dca\\u0dcf-\\u0dd4\\u0dd6-\\u0dd6\\u0dd8-\\u0ddf\\u0df2-\\u0df3\\u0e31-\\u0e31\\u0e34-\\u0e3a\\u0e47-\\u0e4e\\u0eb1-\\u0eb1\\u0eb4-\\u0eb9\\u0ebb-\\u0ebc\\u0ec8-\\u0ecd\\u0f18-\\u0f19\\u0f35-\\u0f35\\u0f37-\\u0f37\\u0f39-\\u0f39\\u0f3e-\\u0f3f\\u0f71-\\u0f84\\u0f86-\\u0f87\\u0f90-\\u0f97\\u0f99-\\u0fbc\\u0fc6-\\u0fc6\\u102c-\\u1032\\u1036-\\u1039\\u1056-\\u1059\\u1712-\\u1714\\u1732-\\u1734\\u1752-\\u1753\\u1772-\\u1773\\u17b4-\\u17d3\\u1806-\\u1806\\u180b-\\u180d\\u18a9-\\u18a9\\u2010-\\u2015\\u203f-\\u2040\\u20d0-\\u20ea\\u301c-\\u301c\\u302a-\\u3030\\u3099-\\u309a\\u30a0-\\u30a0\\u30fb-\\u30fb\\ufb1e-\\ufb1e\\ufe00-\\ufe0f\\ufe20-\\ufe23\\ufe31-\\ufe34\\ufe4d-\\ufe4f\\ufe58-\\ufe58\\ufe63-\\ufe63\\uff0d-\\uff0d\\uff3f-\\uff3f\\uff65-\\uff65]") }}
{%- endmacro %}

{% macro _profile_format() -%}
    {{ return({'roles': ['scale', 'flags', 'tick_boxes', 'id', 'number', 'boolean', 'time'], 'span_counts': [8, 32, 128, 512, 2048], 'clusterings': ['clustering_8', 'clustering_32', 'clustering_128', 'clustering_512', 'clustering_2048'], 'n_bins': 10, 'sorted_fraction': 0.9, 'most_recorded_rows': 1000000}) }}
{%- endmacro %}

{% macro _drift_rule() -%}
    {{ return({'standard_errors': 5, 'least_shift': 0.3333333333333333, 'span_margin': 2, 'longest_stretch': 0.25, 'far_ranges': 10, 'rounding': 1e-06, 'in_a_number': '0123456789.', 'ids_a_form': 10, 'named_values': 5, 'named_shifts': 3, 'finding': '{subject} in {n_rows} of {batch_rows} rows ({now}), against {then} at the fit', 'words': {'missing': 'no value', 'new': 'new values, such as {values},', 'odd': 'IDs of a new form, such as {values},', 'blank': 'blank text, which is not NULL,', 'zeros': 'values that differ from fitted ones only in leading zeros, such as {values},', 'unreadable': 'values that are no {role}, such as {values},', 'outside': "numbers outside the fit's range of {low} to {high}, such as {values},", 'far': "values far outside the fit's range, such as {values},", 'level': '{values}', 'time': 'the hour {values}', 'number': 'numbers from {low} to {high}', 'least': 'numbers up to {high}', 'greatest': 'numbers from {low} up', 'gone': 'the column is gone', 'empty': 'there are no rows', 'type': 'it is {values} now, and held numbers at the fit'}}) }}
{%- endmacro %}

{% macro _wants_refit() -%}
    {#- Whether the variable bertsort_refit is true, or names this model. Python models run this too. -#}
    {% set refit = var('bertsort_refit', false) %}
    {#- From env_var() in dbt_project.yml, true and false come as text. -#}
    {% if refit | string | lower in ['true', 'false', 'none', ''] %}
        {{ return(refit | string | lower == 'true') }}
    {% endif %}
    {% set names = [refit] if refit is string else refit %}
    {% set fix = 'Give a list of model names, or true for all selected.' %}
    {% if names is mapping or names is not iterable %}
        {% do exceptions.raise_compiler_error('bertsort_refit is ' ~ refit ~ '. ' ~ fix) %}
    {% endif %}
    {% if graph.nodes %}
        {% set models = graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | list %}
        {% set known = models | map(attribute='name') | list + models | map(attribute='alias') | list %}
        {% for name in names if name not in known %}
            {% do exceptions.raise_compiler_error(
                "bertsort_refit names '" ~ name ~ "', which is no model of this project. " ~ fix
            ) %}
        {% endfor %}
    {% endif %}
    {{ return(model.name in names or model.alias in names) }}
{%- endmacro %}
