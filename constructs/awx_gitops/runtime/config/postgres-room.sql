/* Lets a restore ask how much of the volume is free, which no other pod can measure. It never stops the server. */
DO $body$
BEGIN
  CREATE OR REPLACE FUNCTION public.awx_gitops_free_bytes() RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $function$
  BEGIN
    CREATE TEMPORARY TABLE volume (free_blocks bigint, block_size bigint) ON COMMIT DROP;
    COPY volume FROM PROGRAM 'stat -f -c %a,%S .' (FORMAT csv);
    RETURN (SELECT free_blocks * block_size FROM volume);
  END
  $function$;
EXCEPTION WHEN OTHERS THEN
  RAISE WARNING 'Restores will not be able to measure the volume: %', SQLERRM;
END
$body$;
