-- Exchange Operator: applied messages, changes to send, and triggers that register them.

BEGIN;

CREATE TABLE IF NOT EXISTS exchange_applied (
    key text COLLATE "C" PRIMARY KEY,
    written text NOT NULL,
    applied_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE IF NOT EXISTS exchange_changes (
    sequence bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    type text NOT NULL,
    id text NOT NULL,
    deleted boolean NOT NULL DEFAULT false
);

-- Every role that writes to the tables below needs INSERT on exchange_changes.

CREATE OR REPLACE FUNCTION "exchange_register_products"() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD."id" IS DISTINCT FROM NEW."id" THEN
        INSERT INTO exchange_changes (type, id, deleted)
        SELECT 'Product', OLD."id", true WHERE OLD."id" IS NOT NULL;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO exchange_changes (type, id, deleted)
        SELECT 'Product', NEW."id", false WHERE NEW."id" IS NOT NULL;
    END IF;
    RETURN NULL;
END
$$;

DROP TRIGGER IF EXISTS exchange_register ON "products";
CREATE TRIGGER exchange_register AFTER INSERT OR UPDATE OR DELETE ON "products"
FOR EACH ROW EXECUTE FUNCTION "exchange_register_products"();

CREATE OR REPLACE FUNCTION "exchange_register_orders"() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD."id" IS DISTINCT FROM NEW."id" THEN
        INSERT INTO exchange_changes (type, id, deleted)
        SELECT 'Order', OLD."id", true WHERE OLD."id" IS NOT NULL;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO exchange_changes (type, id, deleted)
        SELECT 'Order', NEW."id", false WHERE NEW."id" IS NOT NULL;
    END IF;
    RETURN NULL;
END
$$;

DROP TRIGGER IF EXISTS exchange_register ON "orders";
CREATE TRIGGER exchange_register AFTER INSERT OR UPDATE OR DELETE ON "orders"
FOR EACH ROW EXECUTE FUNCTION "exchange_register_orders"();

CREATE OR REPLACE FUNCTION "exchange_register_order_lines"() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD."order_id" IS DISTINCT FROM NEW."order_id" THEN
        INSERT INTO exchange_changes (type, id, deleted)
        SELECT 'Order', "id", false FROM "orders" WHERE "id" = OLD."order_id";
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO exchange_changes (type, id, deleted)
        SELECT 'Order', "id", false FROM "orders" WHERE "id" = NEW."order_id";
    END IF;
    RETURN NULL;
END
$$;

DROP TRIGGER IF EXISTS exchange_register ON "order_lines";
CREATE TRIGGER exchange_register AFTER INSERT OR UPDATE OR DELETE ON "order_lines"
FOR EACH ROW EXECUTE FUNCTION "exchange_register_order_lines"();

COMMIT;

