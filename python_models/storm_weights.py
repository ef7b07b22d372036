from bertsort_sql import train_dictionary


def model(dbt, session):
    dbt.config(materialized="table")
    return train_dictionary(dbt, session, dbt.ref("storm_readings"), dbt.config.get("meta"))
