-- The shop's tables for one_home.toml.
CREATE TABLE products (
    id uuid PRIMARY KEY, name text, sku text, weight numeric, marked boolean
);
CREATE TABLE partners (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text, inn text, kpp text,
    marked boolean NOT NULL DEFAULT false
);
CREATE TABLE orders (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, number text,
    placed_at timestamp NOT NULL DEFAULT localtimestamp, partner_id uuid REFERENCES partners,
    total numeric, posted boolean NOT NULL DEFAULT true
);
CREATE TABLE order_lines (
    order_id bigint REFERENCES orders ON DELETE CASCADE, line_no integer,
    product_id uuid REFERENCES products, quantity numeric, price numeric, vat numeric,
    PRIMARY KEY (order_id, line_no)
);
