{% macro dictionary_encode(relation, columns, weights, fold_key, trained=none, classes=none, suffix='_weight', features='weight') %}
    {{ return(bertsort_sql._whole_query(adapter.dispatch('dictionary_encode', 'bertsort_sql')(
        relation, columns, weights, fold_key, trained, classes, suffix, features
    ))) }}
{% endmacro %}

{% macro default__dictionary_encode(relation, columns, weights, fold_key, trained, classes, suffix, features) %}
    {% if features not in ['weight', 'all'] %}
        {% do bertsort_sql._fail('dictionary_encode', "features is '" ~ features ~ "'. Give 'weight' or 'all'.") %}
    {% endif %}
    {% set fitted = {
        'argument': 'weights', 'relation': weights,
        'value': 'weight', 'fold_values': 'fold_weights', 'has_prior': false,
    } %}
    {{ return(bertsort_sql._cross_fitted_encoding('dictionary_encode', relation, columns, fitted, fold_key, trained, classes, suffix, features == 'all')) }}
{% endmacro %}
