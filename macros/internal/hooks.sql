{#- A macro leaves a note for its post-hook as a comment in the model's SQL, which is the one thing that they share. -#}

{#- While parsing, makes the macro `name` a post-hook of this model. -#}
{% macro _add_hook(name) %}
    {% if not execute and model is defined and model.resource_type == 'model' and not model.get('bertsort' ~ name) %}
        {#- Fusion cannot record that on the model, and may run the hook more than once, which is harmless. -#}
        {% if model.update is defined %}{% do model.update({'bertsort' ~ name: true}) %}{% endif %}
        {% do config(post_hook='{{ bertsort_sql.' ~ name ~ '() }}') %}
    {% endif %}
{% endmacro %}


{#- JSON's own escapes keep users' text from ending the comment, or meaning anything to an engine. -#}
{% macro _note_for_hook(kind, content) %}
    {% set text = namespace(json=tojson(content) | replace('\\\\', '\\u005c') | replace('\\"', '\\u0022')) %}
    {% for character, code in [('*', '2a'), ('/', '2f'), ("'", '27'), ('$', '24'), (';', '3b'), ('%', '25'), ('#', '23')] %}
        {% set text.json = text.json | replace(character, '\\u00' ~ code) %}
    {% endfor %}
    {{ return('/* bertsort_' ~ kind ~ ' ' ~ text.json ~ ' */') }}
{% endmacro %}


{#- The contents of this model's notes, each once. -#}
{% macro _notes_for_hook(kind) %}
    {% set notes = [] %}
    {% for text in (model.compiled_code or '').split('/* bertsort_' ~ kind ~ ' ')[1:] %}
        {% set note = fromjson(text.split(' */')[0]) %}
        {% if note not in notes %}{% do notes.append(note) %}{% endif %}
    {% endfor %}
    {{ return(notes) }}
{% endmacro %}
