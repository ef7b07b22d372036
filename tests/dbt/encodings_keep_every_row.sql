-- Gives the name of each feature table whose number of rows differs from its input's.
select 'student_features' as model
where (select count(*) from {{ ref('student_features') }}) <> (select count(*) from {{ ref('students') }})

union all

select 'storm_features'
where (select count(*) from {{ ref('storm_features') }}) <> (select count(*) from {{ ref('storm_readings') }})
