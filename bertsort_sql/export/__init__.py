"""A fitted table as standalone SQL, so that serving gets the codes that training had."""
