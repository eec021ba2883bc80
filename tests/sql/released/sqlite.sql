-- Exchange Operator: applied messages, changes to send, and triggers that register them.

BEGIN;

CREATE TABLE IF NOT EXISTS exchange_applied (
    key text PRIMARY KEY,
    written text NOT NULL,
    applied_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS exchange_changes (
    sequence integer PRIMARY KEY AUTOINCREMENT,
    type text NOT NULL,
    id text NOT NULL,
    deleted boolean NOT NULL DEFAULT false
);

DROP TRIGGER IF EXISTS "exchange_products_insert";
CREATE TRIGGER "exchange_products_insert" AFTER INSERT ON "products" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Product', NEW."id", false WHERE NEW."id" IS NOT NULL;
END;

DROP TRIGGER IF EXISTS "exchange_products_update";
CREATE TRIGGER "exchange_products_update" AFTER UPDATE ON "products" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Product', OLD."id", true WHERE OLD."id" IS NOT NULL AND OLD."id" IS NOT NEW."id";
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Product', NEW."id", false WHERE NEW."id" IS NOT NULL;
END;

DROP TRIGGER IF EXISTS "exchange_products_delete";
CREATE TRIGGER "exchange_products_delete" AFTER DELETE ON "products" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Product', OLD."id", true WHERE OLD."id" IS NOT NULL;
END;

DROP TRIGGER IF EXISTS "exchange_orders_insert";
CREATE TRIGGER "exchange_orders_insert" AFTER INSERT ON "orders" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Order', NEW."id", false WHERE NEW."id" IS NOT NULL;
END;

DROP TRIGGER IF EXISTS "exchange_orders_update";
CREATE TRIGGER "exchange_orders_update" AFTER UPDATE ON "orders" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Order', OLD."id", true WHERE OLD."id" IS NOT NULL AND OLD."id" IS NOT NEW."id";
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Order', NEW."id", false WHERE NEW."id" IS NOT NULL;
END;

DROP TRIGGER IF EXISTS "exchange_orders_delete";
CREATE TRIGGER "exchange_orders_delete" AFTER DELETE ON "orders" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Order', OLD."id", true WHERE OLD."id" IS NOT NULL;
END;

DROP TRIGGER IF EXISTS "exchange_order_lines_insert";
CREATE TRIGGER "exchange_order_lines_insert" AFTER INSERT ON "order_lines" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Order', "id", false FROM "orders" WHERE "id" = NEW."order_id";
END;

DROP TRIGGER IF EXISTS "exchange_order_lines_update";
CREATE TRIGGER "exchange_order_lines_update" AFTER UPDATE ON "order_lines" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Order', "id", false FROM "orders" WHERE "id" = OLD."order_id" AND OLD."order_id" IS NOT NEW."order_id";
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Order', "id", false FROM "orders" WHERE "id" = NEW."order_id";
END;

DROP TRIGGER IF EXISTS "exchange_order_lines_delete";
CREATE TRIGGER "exchange_order_lines_delete" AFTER DELETE ON "order_lines" BEGIN
    INSERT INTO exchange_changes (type, id, deleted)
    SELECT 'Order', "id", false FROM "orders" WHERE "id" = OLD."order_id";
END;

COMMIT;

