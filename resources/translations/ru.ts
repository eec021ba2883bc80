<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="ru">
<context>
    <name>ExchangeOperator</name>
    <message>
        <source>&amp;File</source>
        <translation>&amp;Файл</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>&amp;Справка</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>&amp;Вид</translation>
    </message>
    <message>
        <source>0 makes no backups</source>
        <translation>0 — не создавать копии</translation>
    </message>
    <message>
        <source>0: no limit</source>
        <translation>0 — без ограничения</translation>
    </message>
    <message>
        <source>127.0.0.1 for this computer alone, 0.0.0.0 for the network</source>
        <translation>127.0.0.1 — только для этого компьютера, 0.0.0.0 — для сети</translation>
    </message>
    <message>
        <source>1C base</source>
        <translation>База 1С</translation>
    </message>
    <message>
        <source>1C cannot hand over its changes: {reason}</source>
        <translation>1С не может передать изменения: {reason}</translation>
    </message>
    <message>
        <source>1C denies access: {reason}</source>
        <translation>1С отказывает в доступе: {reason}</translation>
    </message>
    <message>
        <source>1C does not publish {types}</source>
        <translation>1С не публикует {types}</translation>
    </message>
    <message>
        <source>1C does not publish {type}</source>
        <translation>1С не публикует {type}</translation>
    </message>
    <message>
        <source>1C fails to hand over its changes: {reason}</source>
        <translation>Ошибка 1С при передаче изменений: {reason}</translation>
    </message>
    <message>
        <source>1C has no {type} {id}</source>
        <translation>В 1С нет {type} {id}</translation>
    </message>
    <message>
        <source>1C kept only {kept} of the {sent} characters in the field {field} of {type}</source>
        <translation>1С сохранила только {kept} из {sent} символов в поле {field} объекта {type}</translation>
    </message>
    <message>
        <source>1C publishes no exchange plan “{plan}”</source>
        <translation>1С не публикует план обмена «{plan}»</translation>
    </message>
    <message>
        <source>1C refused: {reason}</source>
        <translation>1С отклонила запрос: {reason}</translation>
    </message>
    <message>
        <source>1C registers no changes for it. Create a node for this exchange in 1C, and choose that.</source>
        <translation>Для него 1С не регистрирует изменений. Создайте в 1С узел для этого обмена и выберите его.</translation>
    </message>
    <message>
        <source>1C reports only what changes. A full load sends what is already there.</source>
        <translation>1С сообщает только об изменениях. Начальная выгрузка отправляет то, что уже есть в базе.</translation>
    </message>
    <message>
        <source>1C reports: {reason}</source>
        <translation>1С сообщает: {reason}</translation>
    </message>
    <message>
        <source>1C seems to have been restored from a backup: its message counter fell from {was} to {now}</source>
        <translation>Похоже, 1С восстановлена из резервной копии: её счётчик сообщений уменьшился с {was} до {now}</translation>
    </message>
    <message>
        <source>1C stored {kept} instead of {sent} in the field {field} of {type}</source>
        <translation>1С сохранила {kept} вместо {sent} в поле {field} объекта {type}</translation>
    </message>
    <message>
        <source>1C then skips most of its own checks and filling</source>
        <translation>1С при этом пропускает большую часть своих проверок и заполнения</translation>
    </message>
    <message>
        <source>1C would drop their changes without a word, so none are read. Have them added to the OData interface, or take them out of the settings.</source>
        <translation>1С молча отбросила бы их изменения, поэтому чтение остановлено. Попросите добавить их в интерфейс OData или уберите их из настроек.</translation>
    </message>
    <message>
        <source>1C&apos;s password then travels unencrypted</source>
        <translation>Пароль 1С будет передаваться без шифрования</translation>
    </message>
    <message>
        <source>1C&apos;s reply cannot be read: {reason}</source>
        <translation>Не удаётся прочитать ответ 1С: {reason}</translation>
    </message>
    <message>
        <source>1C&apos;s reply was lost while these were being created. Look for each in 1C.</source>
        <translation>При создании этих объектов ответ 1С был потерян. Поищите каждый из них в 1С.</translation>
    </message>
    <message>
        <source>1C:Enterprise</source>
        <translation>1С:Предприятие</translation>
    </message>
    <message>
        <source>A PEM file, trusted besides this computer&apos;s own certificates</source>
        <translation>Файл PEM, которому доверяют наряду с сертификатами этого компьютера</translation>
    </message>
    <message>
        <source>A PEM file, trusted instead of this computer&apos;s own certificates</source>
        <translation>Файл PEM, которому доверяют вместо сертификатов этого компьютера</translation>
    </message>
    <message>
        <source>A PEM file. Needed for the network</source>
        <translation>Файл PEM. Нужен для работы по сети</translation>
    </message>
    <message>
        <source>A backup was saved as {file}</source>
        <translation>Резервная копия сохранена в {file}</translation>
    </message>
    <message>
        <source>A change has no body: the object is read when its turn comes.</source>
        <translation>У изменения нет содержимого: объект читается, когда до него доходит очередь.</translation>
    </message>
    <message>
        <source>A channel that is silent for so long counts as trouble. 0: never</source>
        <translation>Если канал молчит так долго, это считается сбоем. 0 — не следить</translation>
    </message>
    <message>
        <source>A child table for each field</source>
        <translation>Подчинённая таблица для каждого поля</translation>
    </message>
    <message>
        <source>A chunk of {file} was cut off</source>
        <translation>Часть файла {file} получена не полностью</translation>
    </message>
    <message>
        <source>A database cannot be kept safely there. Move the folder to a local disk.</source>
        <translation>Хранить там базу данных небезопасно. Перенесите папку данных на локальный диск.</translation>
    </message>
    <message>
        <source>A deletion came without an envelope, so nothing says which object it is for</source>
        <translation>Удаление пришло без конверта, поэтому неизвестно, к какому объекту оно относится</translation>
    </message>
    <message>
        <source>A failed message holds back the later ones of the same</source>
        <translation>Сообщение с ошибкой задерживает следующие с тем же значением</translation>
    </message>
    <message>
        <source>A filter set in 1C makes a full export look like a mass deletion</source>
        <translation>Из-за отбора в 1С полная выгрузка может выглядеть как массовое удаление</translation>
    </message>
    <message>
        <source>A fixed token</source>
        <translation>Постоянный токен</translation>
    </message>
    <message>
        <source>A full load of {types} was asked for</source>
        <translation>Запрошена начальная выгрузка: {types}</translation>
    </message>
    <message>
        <source>A handler may hang. The Workers page shows the message, and can abort the work.</source>
        <translation>Возможно, завис обработчик. На странице «Исполнители» можно увидеть сообщение и прервать работу.</translation>
    </message>
    <message>
        <source>A handler or the other side may hang. Only messages with the same key wait for it. You can wait, or choose the row and abort it.</source>
        <translation>Возможно, завис обработчик или другая сторона. Ждут только сообщения с тем же ключом. Можно подождать или выбрать строку и прервать работу.</translation>
    </message>
    <message>
        <source>A known problem</source>
        <translation>Известная проблема</translation>
    </message>
    <message>
        <source>A link says which object of another node is which object here. Links are made as objects come. If both sides have them already, import the pairs first.</source>
        <translation>Связь указывает, какому объекту этой базы соответствует объект другого узла. Связи создаются в ходе обмена. Если объекты уже есть у обеих сторон, сначала сопоставьте их или импортируйте пары.</translation>
    </message>
    <message>
        <source>A load that was stopped goes on from there. Nothing unchanged is sent twice.</source>
        <translation>Остановленная выгрузка продолжится с того же места. Неизменённое дважды не отправляется.</translation>
    </message>
    <message>
        <source>A message of type {type} came again under the same id, with other data</source>
        <translation>Сообщение типа {type} пришло повторно с тем же идентификатором, но с другими данными</translation>
    </message>
    <message>
        <source>A message of type {type} has no id, so a repeat of it could not be recognised</source>
        <translation>У сообщения типа {type} нет идентификатора, поэтому его повтор нельзя было бы распознать</translation>
    </message>
    <message>
        <source>A new product has no name, and was left out</source>
        <translation>У нового товара нет наименования, он пропущен</translation>
    </message>
    <message>
        <source>A new {type} would be created</source>
        <translation>Был бы создан новый объект {type}</translation>
    </message>
    <message>
        <source>A newer message for the same object took its place</source>
        <translation>Его заменило более новое сообщение о том же объекте</translation>
    </message>
    <message>
        <source>A newer snapshot is applied</source>
        <translation>Применён более новый снимок</translation>
    </message>
    <message>
        <source>A newer version of the object, from {node}, is in force</source>
        <translation>Действует более новая версия объекта, от узла {node}</translation>
    </message>
    <message>
        <source>A note on this cause</source>
        <translation>Заметка об этой причине</translation>
    </message>
    <message>
        <source>A note was put on a group of errors: {note}</source>
        <translation>К группе ошибок добавлена заметка: {note}</translation>
    </message>
    <message>
        <source>A note was taken off a group of errors</source>
        <translation>С группы ошибок снята заметка</translation>
    </message>
    <message>
        <source>A notice could not be sent to address {number} ({service})</source>
        <translation>Не удалось отправить уведомление на адрес № {number} ({service})</translation>
    </message>
    <message>
        <source>A number, a name, an id, an error</source>
        <translation>Номер, имя, текст ошибки</translation>
    </message>
    <message>
        <source>A price has no price type, and was left out</source>
        <translation>У цены не указан тип, она пропущена</translation>
    </message>
    <message>
        <source>A relative name is in the data folder</source>
        <translation>Относительный путь отсчитывается от папки данных</translation>
    </message>
    <message>
        <source>A repeat of a message taken earlier</source>
        <translation>Повтор уже принятого сообщения</translation>
    </message>
    <message>
        <source>A restore needs room for three copies of the database. The home is as it was.</source>
        <translation>Для восстановления нужно место под три копии базы данных. Папка данных не изменена.</translation>
    </message>
    <message>
        <source>A run of “{channel}” was skipped: the last one is still going</source>
        <translation>Сеанс канала «{channel}» пропущен: предыдущий ещё идёт</translation>
    </message>
    <message>
        <source>A time</source>
        <translation>Время</translation>
    </message>
    <message>
        <source>A trial shows what a stored message would do, without applying it. Match finds the waiting objects that are here already under other ids.</source>
        <translation>Проба показывает, что сделало бы сохранённое сообщение, не применяя его. Сопоставление находит ожидающие объекты, которые уже есть здесь под другими идентификаторами.</translation>
    </message>
    <message>
        <source>A trigger, a row security policy or another program took it away.</source>
        <translation>Её убрал триггер, политика защиты строк или другая программа.</translation>
    </message>
    <message>
        <source>Abort</source>
        <translation>Прервать</translation>
    </message>
    <message>
        <source>Abort the work of “{thread}”?</source>
        <translation>Прервать работу «{thread}»?</translation>
    </message>
    <message>
        <source>Abort…</source>
        <translation>Прервать…</translation>
    </message>
    <message>
        <source>About</source>
        <translation>Источник</translation>
    </message>
    <message>
        <source>Accept uploads from 1C</source>
        <translation>Принимать выгрузки из 1С</translation>
    </message>
    <message>
        <source>Acknowledge path</source>
        <translation>Путь подтверждения</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>Добавить</translation>
    </message>
    <message>
        <source>Add a Kafka channel in the settings.</source>
        <translation>Добавьте канал Kafka в настройках.</translation>
    </message>
    <message>
        <source>Add a channel</source>
        <translation>Добавить канал</translation>
    </message>
    <message>
        <source>Add a handler for the type, then retry.</source>
        <translation>Добавьте обработчик для этого типа и повторите.</translation>
    </message>
    <message>
        <source>Add a link…</source>
        <translation>Добавить связь…</translation>
    </message>
    <message>
        <source>Add a table for the type to the local system&apos;s settings and retry, or discard the message.</source>
        <translation>Укажите таблицу для этого типа в настройках локальной системы и повторите или отбросьте сообщение.</translation>
    </message>
    <message>
        <source>Add a type</source>
        <translation>Добавить тип</translation>
    </message>
    <message>
        <source>Add files…</source>
        <translation>Добавить файлы…</translation>
    </message>
    <message>
        <source>Add folder…</source>
        <translation>Добавить папку…</translation>
    </message>
    <message>
        <source>Add it, or correct its name in the settings; capitals matter. Then retry.</source>
        <translation>Добавьте его или исправьте имя в настройках; регистр букв важен. Затем повторите.</translation>
    </message>
    <message>
        <source>Add the files of one export</source>
        <translation>Добавить файлы одной выгрузки</translation>
    </message>
    <message>
        <source>Add the folder of one export</source>
        <translation>Добавить папку одной выгрузки</translation>
    </message>
    <message>
        <source>Add to “{title}”</source>
        <translation>Добавить в «{title}»</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>Адрес</translation>
    </message>
    <message>
        <source>Address {number} for notices is not understood</source>
        <translation>Адрес № {number} для уведомлений не распознан</translation>
    </message>
    <message>
        <source>Addressed to another node, {node}</source>
        <translation>Адресовано другому узлу, {node}</translation>
    </message>
    <message>
        <source>Addresses</source>
        <translation>Адреса</translation>
    </message>
    <message>
        <source>Advanced</source>
        <translation>Дополнительно</translation>
    </message>
    <message>
        <source>After a restore</source>
        <translation>После восстановления</translation>
    </message>
    <message>
        <source>Afterwards</source>
        <translation>Станет</translation>
    </message>
    <message>
        <source>All channels</source>
        <translation>Все каналы</translation>
    </message>
    <message>
        <source>All files (*)</source>
        <translation>Все файлы (*)</translation>
    </message>
    <message>
        <source>All groups</source>
        <translation>Все группы</translation>
    </message>
    <message>
        <source>All partitions</source>
        <translation>Все разделы</translation>
    </message>
    <message>
        <source>All queues</source>
        <translation>Все очереди</translation>
    </message>
    <message>
        <source>All that it holds was applied. A filter set in 1C looks just like this, so what it lacks stays on sale until you choose to deactivate or to keep it.</source>
        <translation>Всё её содержимое применено. Точно так же выглядит отбор, заданный в 1С, поэтому недостающее остаётся в продаже, пока вы не решите, снять его или оставить.</translation>
    </message>
    <message>
        <source>All that this node sends and receives appears here.</source>
        <translation>Здесь появится всё, что этот узел отправляет и получает.</translation>
    </message>
    <message>
        <source>All that you drop together is one whole export.</source>
        <translation>Всё, что вы перетащите за один раз, составит одну целую выгрузку.</translation>
    </message>
    <message>
        <source>All types</source>
        <translation>Все типы</translation>
    </message>
    <message>
        <source>All workers are free</source>
        <translation>Все исполнители свободны</translation>
    </message>
    <message>
        <source>All: {count}</source>
        <translation>Все: {count}</translation>
    </message>
    <message>
        <source>Allow an unencrypted password</source>
        <translation>Разрешить пароль без шифрования</translation>
    </message>
    <message>
        <source>Allow plain HTTP to</source>
        <translation>Разрешить HTTP без шифрования для</translation>
    </message>
    <message>
        <source>Allow the network without TLS</source>
        <translation>Разрешить работу по сети без TLS</translation>
    </message>
    <message>
        <source>Already linked</source>
        <translation>Уже связаны</translation>
    </message>
    <message>
        <source>Also apply the messages that were applied before</source>
        <translation>Применить и те сообщения, что уже применялись</translation>
    </message>
    <message>
        <source>Ambiguous</source>
        <translation>Неоднозначно</translation>
    </message>
    <message>
        <source>An edited copy of #{id}</source>
        <translation>Исправленная копия № {id}</translation>
    </message>
    <message>
        <source>An edited copy takes this message&apos;s place. The original is kept as it came.</source>
        <translation>Место этого сообщения займёт исправленная копия. Оригинал сохранится как пришёл.</translation>
    </message>
    <message>
        <source>An export with no end mark is whole once no file has come for this long</source>
        <translation>Выгрузка без отметки о конце считается целой, если столько времени не приходит новых файлов</translation>
    </message>
    <message>
        <source>An object appears here once it has been sent or received.</source>
        <translation>Объект появится здесь, когда будет отправлен или получен.</translation>
    </message>
    <message>
        <source>An object must be a set of fields, and its lines a list of such sets.</source>
        <translation>Объект должен быть набором полей, а его строки — списком таких наборов.</translation>
    </message>
    <message>
        <source>An offset</source>
        <translation>Смещение</translation>
    </message>
    <message>
        <source>Another engine (process {pid}) already runs in this home</source>
        <translation>В этой папке данных уже идёт обмен (процесс {pid})</translation>
    </message>
    <message>
        <source>Another folder…</source>
        <translation>Другая папка…</translation>
    </message>
    <message>
        <source>Another hub already runs in this home</source>
        <translation>В этой папке данных уже работает другой хаб</translation>
    </message>
    <message>
        <source>Another program holds what is needed. Work goes on by itself when it lets go.</source>
        <translation>Нужные данные заняты другой программой. Обмен продолжится автоматически, когда они освободятся.</translation>
    </message>
    <message>
        <source>Another program may be using it. Choose another port.</source>
        <translation>Возможно, он занят другой программой. Выберите другой порт.</translation>
    </message>
    <message>
        <source>Any state</source>
        <translation>Все состояния</translation>
    </message>
    <message>
        <source>Any time</source>
        <translation>Всё время</translation>
    </message>
    <message>
        <source>Applied without {files}, so nothing was deactivated</source>
        <translation>Применена без {files}, поэтому с продажи ничего не снято</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>Применить</translation>
    </message>
    <message>
        <source>Apply again</source>
        <translation>Применить снова</translation>
    </message>
    <message>
        <source>Apply again since</source>
        <translation>Применить снова, начиная с</translation>
    </message>
    <message>
        <source>Apply again since…</source>
        <translation>Применить снова…</translation>
    </message>
    <message>
        <source>Apply export {id} again?</source>
        <translation>Применить выгрузку {id} снова?</translation>
    </message>
    <message>
        <source>Applying, {share}%</source>
        <translation>Применяется, {share}%</translation>
    </message>
    <message>
        <source>As in the local system, such as Catalog.Partners</source>
        <translation>Как в локальной системе, например Catalog.Контрагенты</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>Как в системе</translation>
    </message>
    <message>
        <source>Ask before deactivating more than, %</source>
        <translation>Спрашивать, если с продажи снимается больше, %</translation>
    </message>
    <message>
        <source>Ask for zip archives</source>
        <translation>Запрашивать zip-архивы</translation>
    </message>
    <message>
        <source>Ask its sender to check the object.</source>
        <translation>Попросите отправителя проверить объект.</translation>
    </message>
    <message>
        <source>Ask the sender to send that object, or link it to an existing one. The message then goes on by itself.</source>
        <translation>Попросите отправителя прислать этот объект или свяжите его с существующим. После этого сообщение обработается само.</translation>
    </message>
    <message>
        <source>Ask the sender to send the objects again.</source>
        <translation>Попросите отправителя прислать объекты снова.</translation>
    </message>
    <message>
        <source>Ask whoever runs Kafka to check that the topic exists and that this user has the right to it.</source>
        <translation>Попросите администратора Kafka проверить, что топик существует и у этого пользователя есть на него права.</translation>
    </message>
    <message>
        <source>Ask whoever runs the server to send less at a time.</source>
        <translation>Попросите администратора сервера отправлять меньше данных за раз.</translation>
    </message>
    <message>
        <source>Asking 1C what it publishes</source>
        <translation>Запрос опубликованных объектов 1С</translation>
    </message>
    <message>
        <source>Asking Kafka…</source>
        <translation>Запрос к Kafka…</translation>
    </message>
    <message>
        <source>At most</source>
        <translation>Максимум</translation>
    </message>
    <message>
        <source>At the bundled hub, this node&apos;s name</source>
        <translation>Для встроенного хаба — имя этого узла</translation>
    </message>
    <message>
        <source>Attempts</source>
        <translation>Попытки</translation>
    </message>
    <message>
        <source>Attempts spent</source>
        <translation>Израсходовано попыток</translation>
    </message>
    <message>
        <source>Attributes for the external id</source>
        <translation>Реквизиты для внешнего идентификатора</translation>
    </message>
    <message>
        <source>Authentication</source>
        <translation>Способ входа</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>Назад</translation>
    </message>
    <message>
        <source>Back up</source>
        <translation>Создать копию</translation>
    </message>
    <message>
        <source>Back up every, hours</source>
        <translation>Интервал между копиями, часов</translation>
    </message>
    <message>
        <source>Back up…</source>
        <translation>Создать резервную копию…</translation>
    </message>
    <message>
        <source>Backing up</source>
        <translation>Создание резервной копии</translation>
    </message>
    <message>
        <source>Backlog</source>
        <translation>Накопилось</translation>
    </message>
    <message>
        <source>Backup</source>
        <translation>Резервная копия</translation>
    </message>
    <message>
        <source>Backups</source>
        <translation>Резервные копии</translation>
    </message>
    <message>
        <source>Backups (*.db)</source>
        <translation>Резервные копии (*.db)</translation>
    </message>
    <message>
        <source>Backups to keep</source>
        <translation>Сколько копий хранить</translation>
    </message>
    <message>
        <source>Barcode</source>
        <translation>Штрихкод</translation>
    </message>
    <message>
        <source>Begun</source>
        <translation>Начато</translation>
    </message>
    <message>
        <source>Best on another disk. A relative name is in the data folder</source>
        <translation>Лучше на другом диске. Относительный путь отсчитывается от папки данных</translation>
    </message>
    <message>
        <source>Blocked by #{id} ({state})</source>
        <translation>Задержано сообщением № {id} ({state})</translation>
    </message>
    <message>
        <source>Body</source>
        <translation>Содержимое</translation>
    </message>
    <message>
        <source>Both must be PEM files, and the key must have no password.</source>
        <translation>Оба файла должны быть в формате PEM, а ключ — без пароля.</translation>
    </message>
    <message>
        <source>Brokers</source>
        <translation>Брокеры</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>Обзор…</translation>
    </message>
    <message>
        <source>Built-in store</source>
        <translation>Встроенное хранилище</translation>
    </message>
    <message>
        <source>By default</source>
        <translation>По умолчанию</translation>
    </message>
    <message>
        <source>By whom</source>
        <translation>Кто</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>Байты</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Отмена</translation>
    </message>
    <message>
        <source>Cancelled. No file was written.</source>
        <translation>Отменено. Файл не записан.</translation>
    </message>
    <message>
        <source>Cancelled. {outcome}</source>
        <translation>Отменено. {outcome}</translation>
    </message>
    <message>
        <source>Cannot be judged</source>
        <translation>Нельзя определить</translation>
    </message>
    <message>
        <source>Cause</source>
        <translation>Причина</translation>
    </message>
    <message>
        <source>Change the note…</source>
        <translation>Изменить заметку…</translation>
    </message>
    <message>
        <source>Changed here</source>
        <translation>Изменён здесь</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>Очередь регистрации</translation>
    </message>
    <message>
        <source>Changes of {type} are skipped: it is in the exchange plan, but not among the types to send</source>
        <translation>Изменения {type} пропускаются: тип входит в план обмена, но не выбран для отправки</translation>
    </message>
    <message>
        <source>Channel</source>
        <translation>Канал</translation>
    </message>
    <message>
        <source>Channel “{name}”</source>
        <translation>Канал «{name}»</translation>
    </message>
    <message>
        <source>Channel&apos;s name</source>
        <translation>Имя канала</translation>
    </message>
    <message>
        <source>Channels</source>
        <translation>Каналы</translation>
    </message>
    <message>
        <source>Check its spelling in the settings, or ask whoever runs Kafka to create it and to let this user see it.</source>
        <translation>Проверьте написание в настройках или попросите администратора Kafka создать топик и открыть его этому пользователю.</translation>
    </message>
    <message>
        <source>Check now</source>
        <translation>Проверить</translation>
    </message>
    <message>
        <source>Check that it exists and that files in it can be read and removed. Work goes on by itself afterwards.</source>
        <translation>Проверьте, что она существует, а файлы в ней можно читать и удалять. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check that it runs, and its address and password in the settings. Work goes on by itself afterwards.</source>
        <translation>Проверьте, что она работает, а также её адрес и пароль в настройках. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check that the disk has room and that no other program holds the database. Work goes on by itself afterwards.</source>
        <translation>Проверьте, что на диске есть место и база данных не занята другой программой. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check that the disk has room. Work goes on by itself afterwards.</source>
        <translation>Проверьте, что на диске есть место. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check that the exchange with the site still runs in 1C.</source>
        <translation>Проверьте, что в 1С по-прежнему выполняется обмен с сайтом.</translation>
    </message>
    <message>
        <source>Check that the folder is there, may be written to and has room. Earlier backups are intact.</source>
        <translation>Проверьте, что папка существует, доступна для записи и в ней есть место. Прежние копии целы.</translation>
    </message>
    <message>
        <source>Check that the other side is running and still sends.</source>
        <translation>Проверьте, что другая сторона работает и продолжает отправлять.</translation>
    </message>
    <message>
        <source>Check that the server runs, and its address in the settings. Work goes on by itself afterwards.</source>
        <translation>Проверьте, что сервер работает, и его адрес в настройках. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check that the server takes https:// on this port.</source>
        <translation>Проверьте, что на этом порту сервер принимает https://.</translation>
    </message>
    <message>
        <source>Check the address and its password in the settings, and that the service can be reached.</source>
        <translation>Проверьте адрес и пароль в настройках, а также доступность сервиса.</translation>
    </message>
    <message>
        <source>Check the address and the network, and whether this port asks for TLS or SASL. Work goes on by itself once it answers.</source>
        <translation>Проверьте адрес и сеть, а также не требует ли этот порт TLS или SASL. Обмен продолжится автоматически, как только придёт ответ.</translation>
    </message>
    <message>
        <source>Check the address and the paths in the settings. A proxy&apos;s login page can also cause this.</source>
        <translation>Проверьте адрес и пути в настройках. Причиной может быть и страница входа прокси-сервера.</translation>
    </message>
    <message>
        <source>Check the address in the settings, and this computer&apos;s connection. Work goes on by itself afterwards.</source>
        <translation>Проверьте адрес в настройках и подключение этого компьютера к сети. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check the address in the settings, that the base is published with its standard OData interface, and that 1C has a free licence. Work goes on by itself afterwards.</source>
        <translation>Проверьте адрес в настройках, публикацию базы со стандартным интерфейсом OData и наличие свободной лицензии 1С. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check the address in the settings. Work goes on by itself afterwards.</source>
        <translation>Проверьте адрес в настройках. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check the address, and enter the secret again, without line breaks.</source>
        <translation>Проверьте адрес и введите секрет заново, без переносов строк.</translation>
    </message>
    <message>
        <source>Check the names in the settings, or ask whoever runs the server for the right.</source>
        <translation>Проверьте имена в настройках или запросите права у администратора сервера.</translation>
    </message>
    <message>
        <source>Check the rights of the exchange&apos;s user, and 1C&apos;s event log. The changes stay registered there, and work goes on by itself afterwards.</source>
        <translation>Проверьте права пользователя обмена и журнал регистрации 1С. Изменения остаются зарегистрированными, и затем обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check the type and the id.</source>
        <translation>Проверьте тип и идентификатор.</translation>
    </message>
    <message>
        <source>Check the type&apos;s direction in the settings, and that a channel takes it.</source>
        <translation>Проверьте направление для этого типа в настройках и что его принимает хотя бы один канал.</translation>
    </message>
    <message>
        <source>Check the user, the password and the kind of SASL in the channel&apos;s settings.</source>
        <translation>Проверьте пользователя, пароль и вид SASL в настройках канала.</translation>
    </message>
    <message>
        <source>Check this computer&apos;s proxy settings. Work goes on by itself afterwards.</source>
        <translation>Проверьте настройки прокси на этом компьютере. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Check-up</source>
        <translation>Проверка</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>Идёт проверка…</translation>
    </message>
    <message>
        <source>Checks the database, the disk, the keyring, the local system and each channel. The support file holds no password and no message&apos;s data.</source>
        <translation>Проверяет базу данных, диск, хранилище паролей, локальную систему и каждый канал. В файле для поддержки нет ни паролей, ни данных сообщений.</translation>
    </message>
    <message>
        <source>Choose 1C as the local system in the settings.</source>
        <translation>Выберите 1С как локальную систему в настройках.</translation>
    </message>
    <message>
        <source>Choose a data folder, or an empty folder for a new node</source>
        <translation>Выберите папку данных или пустую для нового узла</translation>
    </message>
    <message>
        <source>Choose a folder that belongs to this user and may be written to.</source>
        <translation>Выберите папку, которая принадлежит этому пользователю и доступна для записи.</translation>
    </message>
    <message>
        <source>Choose a type</source>
        <translation>Выберите тип</translation>
    </message>
    <message>
        <source>Choose a type and press Match to see which of its waiting objects are here already under other ids. Nothing changes until you link them.</source>
        <translation>Выберите тип и нажмите «Сопоставить», чтобы узнать, какие из ожидающих объектов уже есть здесь под другими идентификаторами. Пока вы их не свяжете, ничего не изменится.</translation>
    </message>
    <message>
        <source>Choose a type first</source>
        <translation>Сначала выберите тип</translation>
    </message>
    <message>
        <source>Choose an object</source>
        <translation>Выберите объект</translation>
    </message>
    <message>
        <source>Choose another backup. Nothing was changed.</source>
        <translation>Выберите другую резервную копию. Ничего не изменено.</translation>
    </message>
    <message>
        <source>Choose another name. The file was left untouched.</source>
        <translation>Выберите другое имя. Файл не тронут.</translation>
    </message>
    <message>
        <source>Choose from 1C…</source>
        <translation>Выбрать из 1С…</translation>
    </message>
    <message>
        <source>Choose one in the settings first.</source>
        <translation>Сначала выберите её в настройках.</translation>
    </message>
    <message>
        <source>Choose the exchange plan, its node and the types to send from 1C&apos;s own lists.</source>
        <translation>Выберите план обмена, его узел и типы для отправки из списков самой 1С.</translation>
    </message>
    <message>
        <source>Choose the local object…</source>
        <translation>Выбрать локальный объект…</translation>
    </message>
    <message>
        <source>Choose the node from the list in the settings, or create one in 1C.</source>
        <translation>Выберите узел из списка в настройках или создайте его в 1С.</translation>
    </message>
    <message>
        <source>Choose the plan from the list in the settings, or have it added to the OData interface.</source>
        <translation>Выберите план из списка в настройках или попросите добавить его в интерфейс OData.</translation>
    </message>
    <message>
        <source>Clear the filter</source>
        <translation>Сбросить отбор</translation>
    </message>
    <message>
        <source>Click this icon to open the window.</source>
        <translation>Щёлкните по этому значку, чтобы открыть окно.</translation>
    </message>
    <message>
        <source>Client id</source>
        <translation>Идентификатор клиента</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Закрыть</translation>
    </message>
    <message>
        <source>Close (Esc)</source>
        <translation>Закрыть (Esc)</translation>
    </message>
    <message>
        <source>Close the program</source>
        <translation>Закрыть программу</translation>
    </message>
    <message>
        <source>Column that marks a deletion</source>
        <translation>Столбец с пометкой удаления</translation>
    </message>
    <message>
        <source>Column with the id</source>
        <translation>Столбец с идентификатором</translation>
    </message>
    <message>
        <source>Column with the line&apos;s number</source>
        <translation>Столбец с номером строки</translation>
    </message>
    <message>
        <source>Column with the owner&apos;s id</source>
        <translation>Столбец с идентификатором владельца</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>Столбцы</translation>
    </message>
    <message>
        <source>Company CA certificate</source>
        <translation>Корневой сертификат компании</translation>
    </message>
    <message>
        <source>Confirm and start</source>
        <translation>Подтвердить и запустить</translation>
    </message>
    <message>
        <source>Confirm…</source>
        <translation>Подтвердить…</translation>
    </message>
    <message>
        <source>Connecting</source>
        <translation>Подключается</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>Подключение…</translation>
    </message>
    <message>
        <source>Constant fields</source>
        <translation>Постоянные поля</translation>
    </message>
    <message>
        <source>Continuously</source>
        <translation>Непрерывно</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Копировать</translation>
    </message>
    <message>
        <source>Copying the files</source>
        <translation>Копирование файлов</translation>
    </message>
    <message>
        <source>Correct that link, or unlink it first.</source>
        <translation>Исправьте эту связь или сначала удалите её.</translation>
    </message>
    <message>
        <source>Correct the file, or take it out of the channel&apos;s settings.</source>
        <translation>Исправьте файл или уберите его из настроек канала.</translation>
    </message>
    <message>
        <source>Correct the link</source>
        <translation>Исправить связь</translation>
    </message>
    <message>
        <source>Correct the type&apos;s natural key, its fixed id or its attribute for the external id.</source>
        <translation>Исправьте у этого типа естественный ключ, постоянный идентификатор или реквизит для внешнего идентификатора.</translation>
    </message>
    <message>
        <source>Correct “Partitions to read” in the channel&apos;s settings. Partitions are counted from 0.</source>
        <translation>Исправьте «Читаемые разделы» в настройках канала. Разделы нумеруются с 0.</translation>
    </message>
    <message>
        <source>Correct…</source>
        <translation>Исправить…</translation>
    </message>
    <message>
        <source>Counting</source>
        <translation>Подсчёт</translation>
    </message>
    <message>
        <source>Create</source>
        <translation>Создать</translation>
    </message>
    <message>
        <source>Create it in 1C?</source>
        <translation>Создать его в 1С?</translation>
    </message>
    <message>
        <source>Create it, or correct its name in the settings; capitals matter. Then retry.</source>
        <translation>Создайте её или исправьте имя в настройках; регистр букв важен. Затем повторите.</translation>
    </message>
    <message>
        <source>Create the object and retry, or discard the change.</source>
        <translation>Создайте объект и повторите или отбросьте изменение.</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>Тёмная</translation>
    </message>
    <message>
        <source>Data after the mapping</source>
        <translation>Данные после преобразования</translation>
    </message>
    <message>
        <source>Data exchange for companies that run on 1C: nothing lost, nothing applied twice.</source>
        <translation>Обмен данными для компаний, работающих на 1С: ничего не теряется и не применяется дважды.</translation>
    </message>
    <message>
        <source>Data folder: {path}</source>
        <translation>Папка данных: {path}</translation>
    </message>
    <message>
        <source>Database</source>
        <translation>База данных</translation>
    </message>
    <message>
        <source>Database: {used}. Free on its disk: {free}</source>
        <translation>База данных: {used}. Свободно на её диске: {free}</translation>
    </message>
    <message>
        <source>Dated</source>
        <translation>Дата</translation>
    </message>
    <message>
        <source>Day</source>
        <translation>Сутки</translation>
    </message>
    <message>
        <source>Deactivate</source>
        <translation>Снять с продажи</translation>
    </message>
    <message>
        <source>Deactivate all that export {id} lacks?</source>
        <translation>Снять с продажи всё, чего нет в выгрузке {id}?</translation>
    </message>
    <message>
        <source>Deactivated: {count}</source>
        <translation>Снято с продажи: {count}</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Удалить</translation>
    </message>
    <message>
        <source>Delete the record in 1C by hand, and discard the message.</source>
        <translation>Удалите запись в 1С вручную и отбросьте сообщение.</translation>
    </message>
    <message>
        <source>Delete “{name}”?</source>
        <translation>Удалить «{name}»?</translation>
    </message>
    <message>
        <source>Deleted</source>
        <translation>Удалён</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>Удалить…</translation>
    </message>
    <message>
        <source>Deletion</source>
        <translation>Удаление</translation>
    </message>
    <message>
        <source>Description</source>
        <translation>Описание</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>Подробности</translation>
    </message>
    <message>
        <source>Dialect file</source>
        <translation>Файл диалекта</translation>
    </message>
    <message>
        <source>Difference</source>
        <translation>Различия</translation>
    </message>
    <message>
        <source>Direction</source>
        <translation>Направление</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>Отбросить</translation>
    </message>
    <message>
        <source>Discard all…</source>
        <translation>Отбросить все…</translation>
    </message>
    <message numerus="yes">
        <source>Discard {n} messages?</source>
        <translation>
            <numerusform>Отбросить {n} сообщение?</numerusform>
            <numerusform>Отбросить {n} сообщения?</numerusform>
            <numerusform>Отбросить {n} сообщений?</numerusform>
        </translation>
    </message>
    <message>
        <source>Discarded</source>
        <translation>Отброшено</translation>
    </message>
    <message>
        <source>Discarded by the operator</source>
        <translation>Отброшено оператором</translation>
    </message>
    <message>
        <source>Discarding</source>
        <translation>Отбрасывание сообщений</translation>
    </message>
    <message>
        <source>Discard…</source>
        <translation>Отбросить…</translation>
    </message>
    <message>
        <source>Disk</source>
        <translation>Диск</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Готово</translation>
    </message>
    <message>
        <source>Done with remarks</source>
        <translation>Готово, с замечаниями</translation>
    </message>
    <message>
        <source>Doubles every attempt</source>
        <translation>Удваивается с каждой попыткой</translation>
    </message>
    <message>
        <source>Down</source>
        <translation>Недоступен</translation>
    </message>
    <message>
        <source>Drop</source>
        <translation>Отбросить</translation>
    </message>
    <message>
        <source>Drop CommerceML files, a folder or a zip here. To have 1C send them by itself, set a watched folder or the upload in the settings.</source>
        <translation>Перетащите сюда файлы CommerceML, папку или zip. Чтобы 1С присылала их сама, задайте в настройках отслеживаемую папку или приём по HTTP.</translation>
    </message>
    <message>
        <source>Drop export {id}?</source>
        <translation>Отбросить выгрузку {id}?</translation>
    </message>
    <message>
        <source>Drop to add an export</source>
        <translation>Отпустите, чтобы добавить выгрузку</translation>
    </message>
    <message>
        <source>Duration</source>
        <translation>Длительность</translation>
    </message>
    <message>
        <source>E&amp;xchange</source>
        <translation>&amp;Обмен</translation>
    </message>
    <message>
        <source>Each goes as it is now. A node that has it already is left as it is.</source>
        <translation>Каждый уйдёт в текущем виде. На узле, где он уже есть, ничего не изменится.</translation>
    </message>
    <message>
        <source>Edit and retry #{id}</source>
        <translation>Исправить и повторить № {id}</translation>
    </message>
    <message>
        <source>Edit and retry…</source>
        <translation>Исправить и повторить…</translation>
    </message>
    <message>
        <source>Edited and retried as #{id}</source>
        <translation>Исправлено и повторено как № {id}</translation>
    </message>
    <message>
        <source>Edited by the operator</source>
        <translation>Исправлено оператором</translation>
    </message>
    <message>
        <source>Encrypt with TLS</source>
        <translation>Шифровать с помощью TLS</translation>
    </message>
    <message>
        <source>End</source>
        <translation>Конец</translation>
    </message>
    <message>
        <source>Enter it in the settings, or put it into the environment variable {variable}.</source>
        <translation>Введите его в настройках или задайте в переменной окружения {variable}.</translation>
    </message>
    <message>
        <source>Enter them again in the settings. Work goes on by itself afterwards.</source>
        <translation>Введите их заново в настройках. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Entered the queue</source>
        <translation>Поставлено в очередь</translation>
    </message>
    <message>
        <source>Envelope</source>
        <translation>Конверт</translation>
    </message>
    <message>
        <source>Envelopes</source>
        <translation>Конверты</translation>
    </message>
    <message>
        <source>Error details</source>
        <translation>Подробности ошибки</translation>
    </message>
    <message>
        <source>Errors</source>
        <translation>Ошибки</translation>
    </message>
    <message>
        <source>Event</source>
        <translation>Событие</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>События</translation>
    </message>
    <message>
        <source>Every object</source>
        <translation>Все объекты</translation>
    </message>
    <message>
        <source>Every {hours} h while the exchange runs. The last {count} are kept in {folder}</source>
        <translation>Каждые {hours} ч, пока идёт обмен. Последние копии ({count}) хранятся в {folder}</translation>
    </message>
    <message>
        <source>Everything</source>
        <translation>Все записи</translation>
    </message>
    <message>
        <source>Everything is fine</source>
        <translation>Всё в порядке</translation>
    </message>
    <message>
        <source>Everything is in order.</source>
        <translation>Всё в порядке.</translation>
    </message>
    <message>
        <source>Everything is read</source>
        <translation>Всё прочитано</translation>
    </message>
    <message>
        <source>Exactly as it is</source>
        <translation>Без форматирования</translation>
    </message>
    <message>
        <source>Exchange Operator</source>
        <translation>Оператор обмена</translation>
    </message>
    <message>
        <source>Exchange Operator will write here when trouble starts and when it ends.</source>
        <translation>«Оператор обмена» напишет сюда, когда начнётся сбой и когда он закончится.</translation>
    </message>
    <message>
        <source>Exchange plan</source>
        <translation>План обмена</translation>
    </message>
    <message>
        <source>Exchange running</source>
        <translation>Обмен идёт</translation>
    </message>
    <message>
        <source>Exchange stopped</source>
        <translation>Обмен остановлен</translation>
    </message>
    <message>
        <source>Export messages</source>
        <translation>Экспорт сообщений</translation>
    </message>
    <message>
        <source>Export records</source>
        <translation>Экспорт записей</translation>
    </message>
    <message>
        <source>Export records…</source>
        <translation>Экспорт записей…</translation>
    </message>
    <message>
        <source>Export settings</source>
        <translation>Экспорт настроек</translation>
    </message>
    <message>
        <source>Export settings…</source>
        <translation>Экспорт настроек…</translation>
    </message>
    <message>
        <source>Export the ID map</source>
        <translation>Экспорт таблицы соответствий</translation>
    </message>
    <message>
        <source>Export {id}</source>
        <translation>Выгрузка {id}</translation>
    </message>
    <message>
        <source>Export {id} is added</source>
        <translation>Выгрузка {id} добавлена</translation>
    </message>
    <message>
        <source>Export {id} was added</source>
        <translation>Добавлена выгрузка {id}</translation>
    </message>
    <message>
        <source>Export {id} was applied: {changed} rows written, {deactivated} deactivated, {remarks} remarks</source>
        <translation>Выгрузка {id} применена: записано строк — {changed}, снято с продажи — {deactivated}, замечаний — {remarks}</translation>
    </message>
    <message>
        <source>Export {id} was dropped</source>
        <translation>Выгрузка {id} отброшена</translation>
    </message>
    <message>
        <source>Export {id} was queued again</source>
        <translation>Выгрузка {id} снова поставлена в очередь</translation>
    </message>
    <message>
        <source>Export {id} was queued to go over newer data</source>
        <translation>Выгрузка {id} поставлена в очередь для записи поверх более новых данных</translation>
    </message>
    <message>
        <source>Export {id} was skipped: a newer snapshot is applied</source>
        <translation>Выгрузка {id} пропущена: применён более новый снимок</translation>
    </message>
    <message>
        <source>Export {id} was taken as it is</source>
        <translation>Выгрузка {id} принята как есть</translation>
    </message>
    <message>
        <source>Exporting records</source>
        <translation>Экспорт записей</translation>
    </message>
    <message>
        <source>Exports</source>
        <translation>Выгрузки</translation>
    </message>
    <message>
        <source>Exports that appear there are moved to the queue</source>
        <translation>Появившиеся в ней выгрузки переносятся в очередь</translation>
    </message>
    <message>
        <source>Exports that failed or wait for your decision: {count}</source>
        <translation>Выгрузок с ошибкой или в ожидании вашего решения: {count}</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>Экспорт…</translation>
    </message>
    <message>
        <source>Facts</source>
        <translation>Сведения</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>С ошибкой</translation>
    </message>
    <message>
        <source>Failed and waiting messages are kept until they are dealt with</source>
        <translation>Ошибочные и ожидающие сообщения хранятся, пока с ними не разберутся</translation>
    </message>
    <message>
        <source>Failed messages: {count}</source>
        <translation>Сообщений с ошибкой: {count}</translation>
    </message>
    <message>
        <source>Failures</source>
        <translation>Ошибки</translation>
    </message>
    <message>
        <source>Field</source>
        <translation>Поле</translation>
    </message>
    <message>
        <source>Field = column. If empty, every column is a field of the same name</source>
        <translation>Поле = столбец. Если пусто, каждый столбец — поле с тем же именем</translation>
    </message>
    <message>
        <source>Field = the type that it refers to. Foreign keys need no entry</source>
        <translation>Поле = тип, на который оно ссылается. Внешние ключи указывать не нужно</translation>
    </message>
    <message>
        <source>Fields</source>
        <translation>Поля</translation>
    </message>
    <message>
        <source>Fields neither sent nor taken</source>
        <translation>Поля, которые не отправляются и не принимаются</translation>
    </message>
    <message>
        <source>Fields set only in a new object</source>
        <translation>Поля, заполняемые только у нового объекта</translation>
    </message>
    <message>
        <source>Fields that tell one object from another</source>
        <translation>Поля, по которым один объект отличается от другого</translation>
    </message>
    <message>
        <source>File</source>
        <translation>Файл</translation>
    </message>
    <message>
        <source>Files are taken out of the watched folder. Choose one that only 1C writes to.</source>
        <translation>Из отслеживаемой папки файлы забираются. Выберите папку, в которую пишет только 1С.</translation>
    </message>
    <message>
        <source>Files: {count}</source>
        <translation>Файлов: {count}</translation>
    </message>
    <message>
        <source>Fill in “{field}”</source>
        <translation>Заполните поле «{field}»</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>Найти</translation>
    </message>
    <message>
        <source>Find a type</source>
        <translation>Найти тип</translation>
    </message>
    <message>
        <source>Find by name, number or id</source>
        <translation>Наименование, номер или идентификатор</translation>
    </message>
    <message>
        <source>Find in the journal</source>
        <translation>Найти в журнале</translation>
    </message>
    <message>
        <source>Find the local object by name or id</source>
        <translation>Найти локальный объект по наименованию или идентификатору</translation>
    </message>
    <message>
        <source>Finished messages are removed after a while.</source>
        <translation>Завершённые сообщения со временем удаляются.</translation>
    </message>
    <message>
        <source>Finished work is kept for {days} d, failed and waiting work until it is dealt with. The home is in {folder}</source>
        <translation>Завершённое хранится {days} дн., ошибочное и ожидающее — пока с ним не разберутся. Папка данных: {folder}</translation>
    </message>
    <message>
        <source>First</source>
        <translation>Впервые</translation>
    </message>
    <message>
        <source>First delay, seconds</source>
        <translation>Первая задержка, секунд</translation>
    </message>
    <message>
        <source>First offset</source>
        <translation>Первое смещение</translation>
    </message>
    <message>
        <source>Fixed id</source>
        <translation>Постоянный идентификатор</translation>
    </message>
    <message>
        <source>Folder for backups</source>
        <translation>Папка для резервных копий</translation>
    </message>
    <message>
        <source>Folder for pictures</source>
        <translation>Папка для картинок</translation>
    </message>
    <message>
        <source>For every message that matches the filter</source>
        <translation>Для всех сообщений, подходящих под отбор</translation>
    </message>
    <message>
        <source>For those, the sender has to send all its objects again.</source>
        <translation>Для них отправителю придётся прислать все свои объекты снова.</translation>
    </message>
    <message>
        <source>For {type} {id}, the version in message {message} was taken</source>
        <translation>Для {type} {id} принята версия из сообщения {message}</translation>
    </message>
    <message>
        <source>Force stop</source>
        <translation>Прервать обмен</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>Формат</translation>
    </message>
    <message>
        <source>Format the column as text, fill it in again and save the file.</source>
        <translation>Задайте столбцу текстовый формат, заполните его заново и сохраните файл.</translation>
    </message>
    <message>
        <source>Found through the ID map or the same GUID</source>
        <translation>По таблице соответствий или тому же GUID</translation>
    </message>
    <message>
        <source>Found through the ID map or the same GUID; kept; a fixed id; or empty</source>
        <translation>Ищутся по таблице соответствий или тому же GUID, сохраняются, заменяются постоянным идентификатором или очищаются</translation>
    </message>
    <message>
        <source>Free space on the disk of the data folder</source>
        <translation>Свободное место на диске с папкой данных</translation>
    </message>
    <message>
        <source>From</source>
        <translation>Откуда</translation>
    </message>
    <message>
        <source>From now on, the other node&apos;s object is this local one.</source>
        <translation>Теперь объекту другого узла будет соответствовать этот локальный объект.</translation>
    </message>
    <message>
        <source>From {node}</source>
        <translation>Из «{node}»</translation>
    </message>
    <message>
        <source>From … to …</source>
        <translation>С … по …</translation>
    </message>
    <message>
        <source>Full load</source>
        <translation>Начальная выгрузка</translation>
    </message>
    <message>
        <source>Full load…</source>
        <translation>Начальная выгрузка…</translation>
    </message>
    <message>
        <source>Full snapshot</source>
        <translation>Полный снимок</translation>
    </message>
    <message>
        <source>Further natural keys</source>
        <translation>Запасные естественные ключи</translation>
    </message>
    <message>
        <source>General</source>
        <translation>Общие</translation>
    </message>
    <message>
        <source>Give an offset in that range.</source>
        <translation>Укажите смещение в этих пределах.</translation>
    </message>
    <message>
        <source>Give the storefront an empty database or schema of its own, and the right to make tables.</source>
        <translation>Выделите витрине отдельную пустую базу или схему и дайте право создавать таблицы.</translation>
    </message>
    <message>
        <source>Give the table a primary key, or set the column with the line&apos;s number. Then retry.</source>
        <translation>Задайте таблице первичный ключ или укажите столбец с номером строки. Затем повторите.</translation>
    </message>
    <message>
        <source>Go ahead</source>
        <translation>Продолжить</translation>
    </message>
    <message>
        <source>Go ahead…</source>
        <translation>Продолжить…</translation>
    </message>
    <message>
        <source>Group</source>
        <translation>Группа</translation>
    </message>
    <message>
        <source>Groups</source>
        <translation>Группы</translation>
    </message>
    <message>
        <source>HTTP Basic: user and password</source>
        <translation>HTTP Basic: пользователь и пароль</translation>
    </message>
    <message>
        <source>Handler file to try</source>
        <translation>Файл обработчиков для пробы</translation>
    </message>
    <message>
        <source>Handler files</source>
        <translation>Файлы обработчиков</translation>
    </message>
    <message>
        <source>Handlers</source>
        <translation>Обработчики</translation>
    </message>
    <message>
        <source>Have 1C send the catalogue in portions, or raise the limit in the settings.</source>
        <translation>Настройте в 1С выгрузку каталога порциями или увеличьте предел в настройках.</translation>
    </message>
    <message>
        <source>Have 1C send the catalogue in portions.</source>
        <translation>Настройте в 1С выгрузку каталога порциями.</translation>
    </message>
    <message>
        <source>Have it added to the OData interface, or give the type its 1C name in the settings; then retry.</source>
        <translation>Попросите добавить его в интерфейс OData или укажите в настройках имя типа в 1С; затем повторите.</translation>
    </message>
    <message>
        <source>Have it sent again.</source>
        <translation>Попросите прислать его снова.</translation>
    </message>
    <message>
        <source>Have the data corrected at its source, or change the table and retry.</source>
        <translation>Попросите исправить данные в источнике или измените таблицу и повторите.</translation>
    </message>
    <message>
        <source>Have the data corrected, then retry.</source>
        <translation>Попросите исправить данные и повторите.</translation>
    </message>
    <message>
        <source>Have the exchange&apos;s user given the right in 1C, then retry.</source>
        <translation>Попросите выдать это право пользователю обмена в 1С и повторите.</translation>
    </message>
    <message>
        <source>Have the handler end each transaction that it begins, best with “with database.atomic():”. Then retry.</source>
        <translation>Обработчик должен завершать каждую начатую транзакцию, лучше всего через «with database.atomic():». Затем повторите.</translation>
    </message>
    <message>
        <source>Have the value corrected at its source, or change the column&apos;s type and retry.</source>
        <translation>Попросите исправить значение в источнике или измените тип столбца и повторите.</translation>
    </message>
    <message>
        <source>Here you will see all that happened to it, in and out.</source>
        <translation>Здесь будет видно всё, что с ним происходило: входящее и исходящее.</translation>
    </message>
    <message>
        <source>History</source>
        <translation>История</translation>
    </message>
    <message>
        <source>Holds</source>
        <translation>Удерживает</translation>
    </message>
    <message>
        <source>Holds back</source>
        <translation>Задерживает</translation>
    </message>
    <message>
        <source>Home</source>
        <translation>Папка данных</translation>
    </message>
    <message>
        <source>Hooks file</source>
        <translation>Файл хуков</translation>
    </message>
    <message>
        <source>Hour</source>
        <translation>Час</translation>
    </message>
    <message>
        <source>How long finished work is kept, and when backups are made.</source>
        <translation>Сколько хранится завершённое и когда создаются резервные копии.</translation>
    </message>
    <message>
        <source>How objects of a type are recognised and mapped. Other types are copied as they are.</source>
        <translation>Как распознаются и преобразуются объекты типа. Остальные типы копируются как есть.</translation>
    </message>
    <message>
        <source>How the other nodes know this one, such as “shop”</source>
        <translation>Под этим именем узел известен остальным, например «магазин»</translation>
    </message>
    <message>
        <source>Hub</source>
        <translation>Хаб</translation>
    </message>
    <message>
        <source>ID map</source>
        <translation>Соответствия</translation>
    </message>
    <message>
        <source>Id</source>
        <translation>Идентификатор</translation>
    </message>
    <message>
        <source>Id at {node}</source>
        <translation>Идентификатор в {node}</translation>
    </message>
    <message>
        <source>Id here</source>
        <translation>Идентификатор здесь</translation>
    </message>
    <message>
        <source>Id there</source>
        <translation>Идентификатор там</translation>
    </message>
    <message>
        <source>If another program writes this topic, set the channel&apos;s format to raw and retry. Otherwise discard the message.</source>
        <translation>Если в этот топик пишет другая программа, выберите для канала формат «Сообщения без конверта» и повторите. Иначе отбросьте сообщение.</translation>
    </message>
    <message>
        <source>If empty, every published type</source>
        <translation>Если пусто — все опубликованные типы</translation>
    </message>
    <message>
        <source>If empty, the primary key</source>
        <translation>Если пусто — первичный ключ</translation>
    </message>
    <message>
        <source>If empty, the row is deleted</source>
        <translation>Если пусто, строка удаляется</translation>
    </message>
    <message>
        <source>If empty, the topic&apos;s name</source>
        <translation>Если пусто — имя топика</translation>
    </message>
    <message>
        <source>If it is there after all, 1C will have it twice.</source>
        <translation>Если он там всё же есть, в 1С появится дубль.</translation>
    </message>
    <message>
        <source>If it is too large, make the object smaller or have the topic&apos;s max.message.bytes raised. Then retry.</source>
        <translation>Если оно слишком велико, уменьшите объект или попросите увеличить max.message.bytes у топика. Затем повторите.</translation>
    </message>
    <message>
        <source>If none is listed, all</source>
        <translation>Если не указаны — все</translation>
    </message>
    <message>
        <source>If not the one read</source>
        <translation>Если отличается от читаемого</translation>
    </message>
    <message>
        <source>If your company issued it, name the company&apos;s CA certificate in the settings. Otherwise tell whoever runs the server.</source>
        <translation>Если его выдала ваша компания, укажите в настройках её корневой сертификат. Иначе сообщите администратору сервера.</translation>
    </message>
    <message>
        <source>Ignored</source>
        <translation>Не читать</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>Импортировать</translation>
    </message>
    <message>
        <source>Import links</source>
        <translation>Импорт связей</translation>
    </message>
    <message>
        <source>Import records</source>
        <translation>Импорт записей</translation>
    </message>
    <message>
        <source>Import records…</source>
        <translation>Импорт записей…</translation>
    </message>
    <message>
        <source>Import settings</source>
        <translation>Импорт настроек</translation>
    </message>
    <message>
        <source>Import settings from {file}?</source>
        <translation>Импортировать настройки из {file}?</translation>
    </message>
    <message>
        <source>Import settings…</source>
        <translation>Импорт настроек…</translation>
    </message>
    <message>
        <source>Importing</source>
        <translation>Идёт импорт</translation>
    </message>
    <message>
        <source>Importing records</source>
        <translation>Импорт записей</translation>
    </message>
    <message>
        <source>Import…</source>
        <translation>Импорт…</translation>
    </message>
    <message>
        <source>In all</source>
        <translation>Всего</translation>
    </message>
    <message>
        <source>In doubt</source>
        <translation>Под вопросом</translation>
    </message>
    <message>
        <source>In hand</source>
        <translation>В работе</translation>
    </message>
    <message>
        <source>In stock</source>
        <translation>В наличии</translation>
    </message>
    <message>
        <source>In the queue: {count}</source>
        <translation>В очереди: {count}</translation>
    </message>
    <message>
        <source>In the settings, give these fields columns, drop them, or let the table skip fields that have no column. Then retry.</source>
        <translation>В настройках назначьте этим полям столбцы, исключите их или разрешите таблице пропускать поля без столбца. Затем повторите.</translation>
    </message>
    <message>
        <source>Inbox</source>
        <translation>Входящие</translation>
    </message>
    <message>
        <source>Install it with: pip install &quot;exchange-operator[kafka]&quot;. Then start the exchange again.</source>
        <translation>Установите его командой: pip install &quot;exchange-operator[kafka]&quot;. Затем снова запустите обмен.</translation>
    </message>
    <message>
        <source>Install the newer version, or choose an older backup. Nothing was changed.</source>
        <translation>Установите новую версию или выберите более раннюю копию. Ничего не изменено.</translation>
    </message>
    <message>
        <source>Install the newer version, or restore a backup made by this one. The home was left untouched.</source>
        <translation>Установите новую версию или восстановите копию, созданную этой версией. Папка данных не тронута.</translation>
    </message>
    <message>
        <source>Interval, seconds</source>
        <translation>Интервал, секунд</translation>
    </message>
    <message>
        <source>It does not differ from the object as it is now.</source>
        <translation>Отличий от текущего состояния объекта нет.</translation>
    </message>
    <message>
        <source>It goes off sale. Nothing is deleted, and a later export can bring it back.</source>
        <translation>Это будет снято с продажи. Ничего не удаляется, и следующая выгрузка может всё вернуть.</translation>
    </message>
    <message>
        <source>It goes on by itself when that object comes. If the object is already here under another id, link the two.</source>
        <translation>Оно обработается само, когда придёт этот объект. Если объект уже есть здесь под другим идентификатором, свяжите их.</translation>
    </message>
    <message>
        <source>It goes over whatever newer names, prices and stock the storefront has.</source>
        <translation>Она запишется поверх более новых наименований, цен и остатков на витрине.</translation>
    </message>
    <message>
        <source>It is in 1C…</source>
        <translation>Он есть в 1С…</translation>
    </message>
    <message>
        <source>It is kept exactly as it came. Correct it with “Edit and retry”, or ask its sender to send it again and discard this one.</source>
        <translation>Оно сохранено в точности как пришло. Поправьте его через «Исправить и повторить» или попросите отправителя прислать его снова, а это отбросьте.</translation>
    </message>
    <message>
        <source>It is kept exactly as it came. Correct it with “Edit and retry”, or correct “Raw values are” in the channel&apos;s settings and retry, or discard the message.</source>
        <translation>Оно сохранено в точности как пришло. Поправьте его через «Исправить и повторить», или исправьте «Формат значений» в настройках канала и повторите, или отбросьте сообщение.</translation>
    </message>
    <message>
        <source>It is kept exactly as it came. Correct “Raw keys are” in the channel&apos;s settings and retry, or discard the message.</source>
        <translation>Оно сохранено в точности как пришло. Исправьте «Формат ключей» в настройках канала и повторите или отбросьте сообщение.</translation>
    </message>
    <message>
        <source>It is linked, and stays as it is.</source>
        <translation>Выбранный объект будет связан и останется как есть.</translation>
    </message>
    <message>
        <source>It is not in 1C…</source>
        <translation>Его нет в 1С…</translation>
    </message>
    <message>
        <source>It is started again by itself. Nothing is lost.</source>
        <translation>Он перезапускается сам. Ничего не потеряно.</translation>
    </message>
    <message>
        <source>It must be a JSON object whose “files” lists the names of the export&apos;s files.</source>
        <translation>Это должен быть объект JSON, в котором «files» перечисляет имена файлов выгрузки.</translation>
    </message>
    <message>
        <source>It needs a channel that sends, and the type among the types to send.</source>
        <translation>Нужен отправляющий канал, а тип должен быть среди типов для отправки.</translation>
    </message>
    <message>
        <source>It was started from this window, and ends with it. Nothing is lost.</source>
        <translation>Он запущен из этого окна и завершится вместе с ним. Ничего не потеряется.</translation>
    </message>
    <message>
        <source>It will not be applied, and 1C does not send its changes again by itself.</source>
        <translation>Она не будет применена, а 1С сама не пришлёт эти изменения повторно.</translation>
    </message>
    <message>
        <source>It will take messages from its channels and write to its local system. If another copy still runs with the same ones, each of the two will miss messages.</source>
        <translation>Программа начнёт забирать сообщения из своих каналов и писать в свою локальную систему. Если с ними же работает другая копия, каждая из двух недосчитается сообщений.</translation>
    </message>
    <message>
        <source>Its GUID or its code</source>
        <translation>Его GUID или код</translation>
    </message>
    <message>
        <source>Its handler did not finish. Retry once the reason is found.</source>
        <translation>Его обработчик не закончил работу. Повторите, когда причина будет найдена.</translation>
    </message>
    <message>
        <source>Its sender does not mark the end of an export. Take it now if you know that it is whole.</source>
        <translation>Отправитель не отмечает конец выгрузки. Примите её сейчас, если знаете, что она целая.</translation>
    </message>
    <message>
        <source>Its type is paused: resume it</source>
        <translation>Его тип приостановлен: возобновить</translation>
    </message>
    <message>
        <source>JSON column for all other fields</source>
        <translation>Столбец JSON для остальных полей</translation>
    </message>
    <message>
        <source>Journal</source>
        <translation>Журнал</translation>
    </message>
    <message>
        <source>Kafka did not let “{user}” sign in</source>
        <translation>Kafka не разрешила вход пользователю «{user}»</translation>
    </message>
    <message>
        <source>Kafka does not answer at {brokers}</source>
        <translation>Kafka не отвечает по адресу {brokers}</translation>
    </message>
    <message>
        <source>Kafka has lost messages, or was restored from a backup. Reading goes on from offset {offset}.</source>
        <translation>Kafka потеряла сообщения или восстановлена из резервной копии. Чтение продолжается со смещения {offset}.</translation>
    </message>
    <message>
        <source>Kafka has no topic “{topic}”</source>
        <translation>В Kafka нет топика «{topic}»</translation>
    </message>
    <message>
        <source>Kafka partitions</source>
        <translation>Разделы Kafka</translation>
    </message>
    <message>
        <source>Kafka reports: {reason}</source>
        <translation>Kafka сообщает: {reason}</translation>
    </message>
    <message>
        <source>Keep finished work, days</source>
        <translation>Хранить завершённое, дней</translation>
    </message>
    <message>
        <source>Keep in memory</source>
        <translation>Хранить в памяти</translation>
    </message>
    <message>
        <source>Keep on sale</source>
        <translation>Оставить в продаже</translation>
    </message>
    <message>
        <source>Kept as they come</source>
        <translation>Оставлять как пришли</translation>
    </message>
    <message>
        <source>Kept in this computer&apos;s keyring, not in the settings</source>
        <translation>Хранится в хранилище паролей этого компьютера, а не в настройках</translation>
    </message>
    <message>
        <source>Kept until the program closes. Type to replace</source>
        <translation>Хранится до закрытия программы. Введите, чтобы заменить</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>Ключ</translation>
    </message>
    <message>
        <source>Keyring</source>
        <translation>Хранилище паролей</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>Вид</translation>
    </message>
    <message>
        <source>Lag</source>
        <translation>Отставание</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>Язык</translation>
    </message>
    <message>
        <source>Language of notices</source>
        <translation>Язык уведомлений</translation>
    </message>
    <message>
        <source>Largest upload or unpacked zip, MB</source>
        <translation>Предел для выгрузки или распакованного zip, МБ</translation>
    </message>
    <message>
        <source>Last 24 hours</source>
        <translation>Последние сутки</translation>
    </message>
    <message>
        <source>Last 7 days</source>
        <translation>Последние 7 дней</translation>
    </message>
    <message>
        <source>Last backup: {time} ({ago})</source>
        <translation>Последняя копия: {time} ({ago})</translation>
    </message>
    <message>
        <source>Last hour</source>
        <translation>Последний час</translation>
    </message>
    <message>
        <source>Last success</source>
        <translation>Последняя связь</translation>
    </message>
    <message>
        <source>Later ones may lack theirs too. Ask the sender to write header names in UTF-8.</source>
        <translation>У следующих их тоже может не быть. Попросите отправителя записывать имена заголовков в UTF-8.</translation>
    </message>
    <message>
        <source>Latest</source>
        <translation>Последнее</translation>
    </message>
    <message>
        <source>Leave without saving</source>
        <translation>Уйти без сохранения</translation>
    </message>
    <message>
        <source>Leave without saving?</source>
        <translation>Уйти без сохранения?</translation>
    </message>
    <message>
        <source>Left empty</source>
        <translation>Оставлять пустыми</translation>
    </message>
    <message>
        <source>Let this home exchange?</source>
        <translation>Разрешить обмен из этой папки данных?</translation>
    </message>
    <message>
        <source>Lets SASL PLAIN go to other computers without TLS</source>
        <translation>Позволяет передавать SASL PLAIN другим компьютерам без TLS</translation>
    </message>
    <message>
        <source>Letters and digits, without spaces. It cannot be changed later</source>
        <translation>Буквы и цифры, без пробелов. Потом изменить нельзя</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>Светлая</translation>
    </message>
    <message>
        <source>Line</source>
        <translation>Строка</translation>
    </message>
    <message>
        <source>Lines</source>
        <translation>Табличные части</translation>
    </message>
    <message>
        <source>Link</source>
        <translation>Связать</translation>
    </message>
    <message>
        <source>Link and retry</source>
        <translation>Связать и повторить</translation>
    </message>
    <message>
        <source>Link it to an existing object. All messages that need it then go on by themselves.</source>
        <translation>Свяжите его с существующим объектом. Все сообщения, которым он нужен, обработаются сами.</translation>
    </message>
    <message>
        <source>Link it to the right one in the ID map. The message then goes on by itself.</source>
        <translation>Свяжите его с нужным объектом в таблице соответствий. После этого сообщение обработается само.</translation>
    </message>
    <message>
        <source>Link the matched…</source>
        <translation>Связать совпавшие…</translation>
    </message>
    <message>
        <source>Link the sender&apos;s object to another one in the ID map, then retry.</source>
        <translation>Свяжите объект отправителя с другим объектом в таблице соответствий и повторите.</translation>
    </message>
    <message>
        <source>Link to an existing object</source>
        <translation>Связать с существующим объектом</translation>
    </message>
    <message>
        <source>Link to an existing object…</source>
        <translation>Связать с существующим…</translation>
    </message>
    <message>
        <source>Link what is here already, settle what is ambiguous, then resume the type.</source>
        <translation>Свяжите то, что уже есть, разберите неоднозначное и возобновите тип.</translation>
    </message>
    <message numerus="yes">
        <source>Link {n} objects?</source>
        <translation>
            <numerusform>Связать {n} объект?</numerusform>
            <numerusform>Связать {n} объекта?</numerusform>
            <numerusform>Связать {n} объектов?</numerusform>
        </translation>
    </message>
    <message>
        <source>Linked</source>
        <translation>Связано</translation>
    </message>
    <message numerus="yes">
        <source>Linked. {n} messages go on</source>
        <translation>
            <numerusform>Связано. Продолжена обработка {n} сообщения</numerusform>
            <numerusform>Связано. Продолжена обработка {n} сообщений</numerusform>
            <numerusform>Связано. Продолжена обработка {n} сообщений</numerusform>
        </translation>
    </message>
    <message>
        <source>Links imported from {file}: {count}</source>
        <translation>Импортировано связей из {file}: {count}</translation>
    </message>
    <message>
        <source>List the field among the table&apos;s references in the settings, or, if it refers to several types, give it a JSON column. Then retry.</source>
        <translation>Укажите поле среди ссылок таблицы в настройках, а если оно ссылается на несколько типов, назначьте ему столбец JSON. Затем повторите.</translation>
    </message>
    <message>
        <source>Listen on</source>
        <translation>Принимать на адресе</translation>
    </message>
    <message>
        <source>Load</source>
        <translation>Выгрузить</translation>
    </message>
    <message>
        <source>Load all objects of these types</source>
        <translation>Выгрузить все объекты этих типов</translation>
    </message>
    <message>
        <source>Loaded</source>
        <translation>Выгружено</translation>
    </message>
    <message>
        <source>Load…</source>
        <translation>Выгрузить…</translation>
    </message>
    <message>
        <source>Local name = name in the exchange</source>
        <translation>Локальное имя = имя в обмене</translation>
    </message>
    <message>
        <source>Local object</source>
        <translation>Локальный объект</translation>
    </message>
    <message>
        <source>Local system</source>
        <translation>Локальная система</translation>
    </message>
    <message>
        <source>Lock {id} holds no messages</source>
        <translation>Блокировка {id} не удерживает сообщений</translation>
    </message>
    <message>
        <source>Long poll, seconds</source>
        <translation>Длинный опрос, секунд</translation>
    </message>
    <message>
        <source>Longest delay, seconds</source>
        <translation>Наибольшая задержка, секунд</translation>
    </message>
    <message>
        <source>Longest session, seconds</source>
        <translation>Наибольший сеанс, секунд</translation>
    </message>
    <message>
        <source>Look at the partitions again, and try once more.</source>
        <translation>Посмотрите на разделы ещё раз и повторите.</translation>
    </message>
    <message>
        <source>Look every, seconds</source>
        <translation>Интервал проверки, секунд</translation>
    </message>
    <message>
        <source>Look for changes every, seconds</source>
        <translation>Интервал проверки изменений, секунд</translation>
    </message>
    <message>
        <source>Lost to a later edit</source>
        <translation>Уступила новой</translation>
    </message>
    <message>
        <source>Make its id column an identity, a UUID or text; or link the object to a row. Then retry.</source>
        <translation>Сделайте её столбец идентификатора автонумеруемым, UUID или текстом либо свяжите объект со строкой. Затем повторите.</translation>
    </message>
    <message>
        <source>Make room on that disk, and receiving goes on by itself. Nothing is lost: new messages wait at their senders.</source>
        <translation>Освободите место на этом диске, и приём продолжится сам. Ничего не теряется: новые сообщения ждут у отправителей.</translation>
    </message>
    <message>
        <source>Make room on that disk, or choose a folder on another one.</source>
        <translation>Освободите место на этом диске или выберите папку на другом.</translation>
    </message>
    <message>
        <source>Make the change there.</source>
        <translation>Внесите изменение там.</translation>
    </message>
    <message>
        <source>Make the object smaller, for example by leaving out attached files.</source>
        <translation>Уменьшите объект, например исключив вложенные файлы.</translation>
    </message>
    <message>
        <source>Match</source>
        <translation>Сопоставить</translation>
    </message>
    <message>
        <source>Match linked {count} objects of {type}, and left them as they were</source>
        <translation>При сопоставлении связано и оставлено без изменений объектов {type}: {count}</translation>
    </message>
    <message>
        <source>Match objects…</source>
        <translation>Сопоставить объекты…</translation>
    </message>
    <message>
        <source>Match the objects of two bases</source>
        <translation>Сопоставление объектов двух баз</translation>
    </message>
    <message>
        <source>Matched</source>
        <translation>Совпали</translation>
    </message>
    <message>
        <source>Matching</source>
        <translation>Сопоставление</translation>
    </message>
    <message>
        <source>Message</source>
        <translation>Сообщение</translation>
    </message>
    <message>
        <source>Message {id} cannot be edited</source>
        <translation>Сообщение {id} нельзя исправить</translation>
    </message>
    <message>
        <source>Message {id} holds no version that lost or was overwritten</source>
        <translation>В сообщении {id} нет отклонённой или перезаписанной версии</translation>
    </message>
    <message>
        <source>Message {id} is not in doubt</source>
        <translation>Сообщение {id} не под вопросом</translation>
    </message>
    <message>
        <source>Message {id} is too large to edit here</source>
        <translation>Сообщение {id} слишком велико, чтобы править его здесь</translation>
    </message>
    <message>
        <source>Message {id} was edited and retried as message {copy}</source>
        <translation>Сообщение {id} исправлено и повторено как сообщение {copy}</translation>
    </message>
    <message>
        <source>Messages</source>
        <translation>Сообщения</translation>
    </message>
    <message>
        <source>Messages applied again: up to {count}. Each runs through its handler as if it were new, even if it was applied before. One without a key can create its object a second time.</source>
        <translation>Будет снова применено сообщений: до {count}. Каждое пройдёт через обработчик как новое, даже если уже применялось. Сообщение без ключа может создать свой объект второй раз.</translation>
    </message>
    <message>
        <source>Messages discarded: {count}</source>
        <translation>Отброшено сообщений: {count}</translation>
    </message>
    <message>
        <source>Messages finished up to {until} are no longer kept, and are left out</source>
        <translation>Сообщения, завершённые до {until}, уже не хранятся и пропущены</translation>
    </message>
    <message>
        <source>Messages retried: {count}</source>
        <translation>Повторено сообщений: {count}</translation>
    </message>
    <message>
        <source>Messages saved to {file}: {count}</source>
        <translation>Сохранено сообщений в {file}: {count}</translation>
    </message>
    <message>
        <source>Messages since {since} queued to be applied again: {count}</source>
        <translation>Сообщений с {since}, поставленных на повторное применение: {count}</translation>
    </message>
    <message>
        <source>Messages skipped: up to {count}. They will not be applied, unless you read them again while Kafka still has them. What is already in the inbox stays there.</source>
        <translation>Будет пропущено сообщений: до {count}. Они не применятся, если не перечитать их, пока они есть в Kafka. То, что уже во входящих, останется там.</translation>
    </message>
    <message>
        <source>Messages that came or were worked on</source>
        <translation>Сообщения, пришедшие или обработанные</translation>
    </message>
    <message>
        <source>Messages that wait for this channel will fail. They are kept.</source>
        <translation>Сообщения, ожидающие этого канала, завершатся ошибкой. Они сохранятся.</translation>
    </message>
    <message>
        <source>Messages wait until the file is corrected or taken out of the settings.</source>
        <translation>Сообщения ждут, пока файл не исправят или не уберут из настроек.</translation>
    </message>
    <message>
        <source>Messages: {count}</source>
        <translation>Сообщений: {count}</translation>
    </message>
    <message>
        <source>More offers: {count}</source>
        <translation>Ещё предложений: {count}</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>Наименование</translation>
    </message>
    <message>
        <source>Name a PEM file in the settings, or leave the field empty.</source>
        <translation>Укажите в настройках файл PEM или оставьте поле пустым.</translation>
    </message>
    <message>
        <source>Name in messages</source>
        <translation>Имя в сообщениях</translation>
    </message>
    <message>
        <source>Name in the exchange</source>
        <translation>Имя в обмене</translation>
    </message>
    <message>
        <source>Name them, or choose the types to send in the settings.</source>
        <translation>Укажите их или выберите типы для отправки в настройках.</translation>
    </message>
    <message>
        <source>Name your company&apos;s CA certificate in the settings, and use the host name that stands in the broker&apos;s certificate.</source>
        <translation>Укажите в настройках корневой сертификат вашей компании и используйте то имя сервера, которое стоит в сертификате брокера.</translation>
    </message>
    <message>
        <source>Name, SKU, barcode or id</source>
        <translation>Наименование, артикул, штрихкод или идентификатор</translation>
    </message>
    <message>
        <source>Names, or patterns such as Catalog.*</source>
        <translation>Имена или шаблоны, например Catalog.*</translation>
    </message>
    <message>
        <source>Natural key</source>
        <translation>Естественный ключ</translation>
    </message>
    <message>
        <source>Need attention: {count}</source>
        <translation>Требуют внимания: {count}</translation>
    </message>
    <message>
        <source>New channel</source>
        <translation>Новый канал</translation>
    </message>
    <message>
        <source>New node</source>
        <translation>Новый узел</translation>
    </message>
    <message>
        <source>New position</source>
        <translation>Новая позиция</translation>
    </message>
    <message>
        <source>New type</source>
        <translation>Новый тип</translation>
    </message>
    <message>
        <source>Next try</source>
        <translation>Следующая попытка</translation>
    </message>
    <message>
        <source>No</source>
        <translation>Нет</translation>
    </message>
    <message>
        <source>No Kafka channel named “{channel}” receives messages</source>
        <translation>Нет принимающего канала Kafka с именем «{channel}»</translation>
    </message>
    <message>
        <source>No backup has been made yet</source>
        <translation>Резервных копий ещё нет</translation>
    </message>
    <message>
        <source>No channel reads from Kafka</source>
        <translation>Ни один канал не читает из Kafka</translation>
    </message>
    <message>
        <source>No channels yet</source>
        <translation>Каналов пока нет</translation>
    </message>
    <message>
        <source>No encrypted connection can be made to {address}</source>
        <translation>Не удаётся установить зашифрованное соединение с {address}</translation>
    </message>
    <message>
        <source>No export for, hours</source>
        <translation>Нет выгрузок, часов</translation>
    </message>
    <message>
        <source>No export has come for {hours} h</source>
        <translation>Выгрузок нет уже {hours} ч</translation>
    </message>
    <message>
        <source>No exports yet</source>
        <translation>Выгрузок пока нет</translation>
    </message>
    <message>
        <source>No failed messages</source>
        <translation>Сообщений с ошибкой нет</translation>
    </message>
    <message>
        <source>No full load has been started</source>
        <translation>Начальная выгрузка не запускалась</translation>
    </message>
    <message>
        <source>No links yet</source>
        <translation>Связей пока нет</translation>
    </message>
    <message>
        <source>No message of type {type} is stored</source>
        <translation>Нет сохранённых сообщений типа {type}</translation>
    </message>
    <message>
        <source>No messages yet</source>
        <translation>Сообщений пока нет</translation>
    </message>
    <message>
        <source>No object of this type is waiting</source>
        <translation>Ожидающих объектов этого типа нет</translation>
    </message>
    <message>
        <source>No objects yet</source>
        <translation>Объектов пока нет</translation>
    </message>
    <message>
        <source>No position would move that way</source>
        <translation>Ни одна позиция не сдвинулась бы в эту сторону</translation>
    </message>
    <message>
        <source>No product matches</source>
        <translation>Подходящих товаров нет</translation>
    </message>
    <message>
        <source>No products or offers</source>
        <translation>Нет ни товаров, ни предложений</translation>
    </message>
    <message>
        <source>No remarks</source>
        <translation>Замечаний нет</translation>
    </message>
    <message>
        <source>No secret is saved for “{name}”</source>
        <translation>Для «{name}» не сохранён секрет</translation>
    </message>
    <message>
        <source>No such events</source>
        <translation>Таких событий нет</translation>
    </message>
    <message>
        <source>No such exports</source>
        <translation>Таких выгрузок нет</translation>
    </message>
    <message>
        <source>No table is set for {type}</source>
        <translation>Для {type} не задана таблица</translation>
    </message>
    <message>
        <source>No trusted TLS connection could be made to {brokers}</source>
        <translation>Не удалось установить доверенное соединение TLS с {brokers}</translation>
    </message>
    <message>
        <source>No type has rules of its own</source>
        <translation>Особых правил для типов нет</translation>
    </message>
    <message>
        <source>No types are chosen for the full load</source>
        <translation>Для начальной выгрузки не выбраны типы</translation>
    </message>
    <message>
        <source>No.</source>
        <translation>№</translation>
    </message>
    <message>
        <source>Node</source>
        <translation>Узел</translation>
    </message>
    <message>
        <source>Node of the plan</source>
        <translation>Узел плана обмена</translation>
    </message>
    <message>
        <source>None yet</source>
        <translation>Пока нет</translation>
    </message>
    <message>
        <source>None, but another waiting object has the same key</source>
        <translation>Нет, но тот же ключ у другого ожидающего объекта</translation>
    </message>
    <message>
        <source>None: only write into 1C</source>
        <translation>Нет: только записывать в 1С</translation>
    </message>
    <message>
        <source>Not applied</source>
        <translation>Не применена</translation>
    </message>
    <message>
        <source>Not created yet</source>
        <translation>Ещё не создан</translation>
    </message>
    <message>
        <source>Not exchanged</source>
        <translation>Не участвует в обмене</translation>
    </message>
    <message>
        <source>Not finished</source>
        <translation>Не завершено</translation>
    </message>
    <message>
        <source>Not saved yet</source>
        <translation>Ещё не сохранён</translation>
    </message>
    <message>
        <source>Not sent: no channel takes this type</source>
        <translation>Не отправлено: этот тип не принимает ни один канал</translation>
    </message>
    <message>
        <source>Not sent: the content is what was last exchanged</source>
        <translation>Не отправлено: содержимое то же, что при последнем обмене</translation>
    </message>
    <message>
        <source>Not deleted: the sender has another object with the same natural key</source>
        <translation>Не удалено: у отправителя есть другой объект с тем же естественным ключом</translation>
    </message>
    <message>
        <source>Not sent: the handler kept it back</source>
        <translation>Не отправлено: задержано обработчиком</translation>
    </message>
    <message>
        <source>Nothing answers at {address}</source>
        <translation>По адресу {address} никто не отвечает</translation>
    </message>
    <message>
        <source>Nothing had changed</source>
        <translation>Ничего не изменилось</translation>
    </message>
    <message>
        <source>Nothing has been changed yet.</source>
        <translation>Пока ничего не изменено.</translation>
    </message>
    <message>
        <source>Nothing is applied or sent. A handler does run: what it does outside the exchange is not undone.</source>
        <translation>Ничего не применяется и не отправляется. Но обработчик выполняется: сделанное им вне обмена не отменяется.</translation>
    </message>
    <message>
        <source>Nothing is lost: it will be asked for again. If this keeps happening, have the web server checked.</source>
        <translation>Ничего не потеряно: данные будут запрошены снова. Если это повторяется, попросите проверить веб-сервер.</translation>
    </message>
    <message>
        <source>Nothing is sent or received. Messages wait, and none is lost.</source>
        <translation>Ничего не отправляется и не принимается. Сообщения ждут и не теряются.</translation>
    </message>
    <message>
        <source>Nothing matches</source>
        <translation>Ничего не найдено</translation>
    </message>
    <message>
        <source>Nothing received for {hours} h</source>
        <translation>Ничего не получено уже {hours} ч</translation>
    </message>
    <message>
        <source>Nothing received for, hours</source>
        <translation>Ничего не получено, часов</translation>
    </message>
    <message>
        <source>Nothing tells the order of the lines in “{table}”</source>
        <translation>Порядок строк в «{table}» ничем не задан</translation>
    </message>
    <message>
        <source>Nothing was changed.</source>
        <translation>Ничего не изменено.</translation>
    </message>
    <message>
        <source>Nothing was imported</source>
        <translation>Ничего не импортировано</translation>
    </message>
    <message>
        <source>Nothing was imported.</source>
        <translation>Ничего не импортировано.</translation>
    </message>
    <message>
        <source>Nothing was sent there. If the server has moved, enter its new address in the settings.</source>
        <translation>Туда ничего не отправлено. Если сервер переехал, укажите его новый адрес в настройках.</translation>
    </message>
    <message>
        <source>Nothing was written. Correct the id in the type&apos;s constants or in the data, then retry.</source>
        <translation>Ничего не записано. Исправьте идентификатор в постоянных полях типа или в данных и повторите.</translation>
    </message>
    <message>
        <source>Nothing was written. Have the data corrected at its source, or edit and retry.</source>
        <translation>Ничего не записано. Попросите исправить данные в источнике или исправьте и повторите.</translation>
    </message>
    <message>
        <source>Nothing was written. Rename or drop the field in the type&apos;s settings, then retry.</source>
        <translation>Ничего не записано. Переименуйте или исключите поле в настройках типа и повторите.</translation>
    </message>
    <message>
        <source>Nothing was written. Widen the column and retry, or shorten the value in a handler.</source>
        <translation>Ничего не записано. Расширьте столбец и повторите или сократите значение в обработчике.</translation>
    </message>
    <message>
        <source>Nothing was written: 1C would take it, and then fail to hand over any change. Have the text corrected at its source, or edit and retry.</source>
        <translation>Ничего не записано: 1С приняла бы это, а потом не смогла бы передать ни одного изменения. Попросите исправить текст в источнике или исправьте и повторите.</translation>
    </message>
    <message>
        <source>Notices</source>
        <translation>Уведомления</translation>
    </message>
    <message>
        <source>Now</source>
        <translation>Сейчас</translation>
    </message>
    <message>
        <source>OAuth 2.0: client id and secret</source>
        <translation>OAuth 2.0: идентификатор клиента и секрет</translation>
    </message>
    <message>
        <source>OAuth scope</source>
        <translation>Область OAuth (scope)</translation>
    </message>
    <message>
        <source>Object</source>
        <translation>Объект</translation>
    </message>
    <message>
        <source>Object id</source>
        <translation>Идентификатор объекта</translation>
    </message>
    <message>
        <source>Objects</source>
        <translation>Объекты</translation>
    </message>
    <message>
        <source>Objects go as they are now. A node that has one already, or a newer one, keeps it.</source>
        <translation>Объекты уйдут в текущем виде. Узел, у которого уже есть такая же или более новая версия, оставит свою.</translation>
    </message>
    <message>
        <source>Objects in a page of a full load</source>
        <translation>Объектов на странице начальной выгрузки</translation>
    </message>
    <message>
        <source>Objects of this type are then copied as they are.</source>
        <translation>Объекты этого типа будут копироваться как есть.</translation>
    </message>
    <message>
        <source>Objects of {type} sent again: {count}</source>
        <translation>Снова отправлено объектов {type}: {count}</translation>
    </message>
    <message>
        <source>Objects queued to be sent again: {count}</source>
        <translation>Объектов поставлено на повторную отправку: {count}</translation>
    </message>
    <message>
        <source>Of the type, or the field</source>
        <translation>Имя типа или поля</translation>
    </message>
    <message>
        <source>Off sale</source>
        <translation>Снят с продажи</translation>
    </message>
    <message>
        <source>Offer</source>
        <translation>Предложение</translation>
    </message>
    <message>
        <source>Offers</source>
        <translation>Предложения</translation>
    </message>
    <message>
        <source>Offset</source>
        <translation>Смещение</translation>
    </message>
    <message>
        <source>On an interval</source>
        <translation>Через интервал</translation>
    </message>
    <message>
        <source>On and off sale</source>
        <translation>В продаже и снятые</translation>
    </message>
    <message>
        <source>On sale</source>
        <translation>В продаже</translation>
    </message>
    <message>
        <source>On schedule</source>
        <translation>По расписанию</translation>
    </message>
    <message>
        <source>Once it runs, you will see here who works on what, and for how long.</source>
        <translation>Когда он будет запущен, здесь будет видно, кто над чем работает и как долго.</translation>
    </message>
    <message>
        <source>One for each type</source>
        <translation>Для каждого типа отдельно</translation>
    </message>
    <message>
        <source>One invisible control character in a changed object is enough for this: have the text retyped in 1C. The changes stay registered there, and work goes on by itself afterwards.</source>
        <translation>Для этого достаточно одного невидимого управляющего символа в изменённом объекте: попросите перенабрать текст в 1С. Изменения остаются зарегистрированными, и затем обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>One notice when trouble starts and one when it ends, also with the window closed.</source>
        <translation>Одно уведомление, когда сбой начался, и одно, когда закончился, даже при закрытом окне.</translation>
    </message>
    <message>
        <source>Only an inbox or outbox message that waits, failed or was discarded can be. To change what is sent, correct the object in the local system.</source>
        <translation>Исправить можно только входящее или исходящее сообщение, которое ждёт, завершилось ошибкой или отброшено. Чтобы изменить отправляемое, исправьте объект в локальной системе.</translation>
    </message>
    <message>
        <source>Only by “Run now”</source>
        <translation>Только по «Выполнить сейчас»</translation>
    </message>
    <message>
        <source>Only raw messages can be applied again: an envelope is known by its id</source>
        <translation>Снова применить можно только сообщения без конверта: конверт узнаётся по идентификатору</translation>
    </message>
    <message>
        <source>Only receive</source>
        <translation>Только приём</translation>
    </message>
    <message>
        <source>Only send</source>
        <translation>Только отправка</translation>
    </message>
    <message>
        <source>Open Upkeep</source>
        <translation>Открыть «Обслуживание»</translation>
    </message>
    <message>
        <source>Open it in 1C, choose “Get link”, and paste that link or its GUID here.</source>
        <translation>Откройте его в 1С, выберите «Получить ссылку» и вставьте сюда ссылку или GUID.</translation>
    </message>
    <message>
        <source>Open the data folder</source>
        <translation>Открыть папку данных</translation>
    </message>
    <message>
        <source>Open the folder of logs</source>
        <translation>Открыть папку с логами</translation>
    </message>
    <message>
        <source>Open the message</source>
        <translation>Открыть сообщение</translation>
    </message>
    <message>
        <source>Open the settings</source>
        <translation>Открыть настройки</translation>
    </message>
    <message>
        <source>Open the window</source>
        <translation>Открыть окно</translation>
    </message>
    <message>
        <source>Operator</source>
        <translation>Оператор</translation>
    </message>
    <message>
        <source>Operators&apos; actions</source>
        <translation>Действия операторов</translation>
    </message>
    <message>
        <source>Or another server&apos;s address</source>
        <translation>Или адрес другого сервера</translation>
    </message>
    <message>
        <source>Order raw messages by</source>
        <translation>Порядок сообщений без конверта</translation>
    </message>
    <message>
        <source>Ordering key</source>
        <translation>Ключ порядка</translation>
    </message>
    <message>
        <source>Orders, kept but not applied</source>
        <translation>Заказы: сохранены, но не применены</translation>
    </message>
    <message>
        <source>Orders: {count}</source>
        <translation>Заказов: {count}</translation>
    </message>
    <message>
        <source>Otherwise a message with such a field fails</source>
        <translation>Иначе сообщение с таким полем завершится ошибкой</translation>
    </message>
    <message>
        <source>Outbox</source>
        <translation>Исходящие</translation>
    </message>
    <message>
        <source>Outbox, for each channel</source>
        <translation>Исходящие, на каждый канал</translation>
    </message>
    <message>
        <source>Overview</source>
        <translation>Обзор</translation>
    </message>
    <message>
        <source>Overwritten later</source>
        <translation>Перезаписана</translation>
    </message>
    <message>
        <source>Partition</source>
        <translation>Раздел</translation>
    </message>
    <message>
        <source>Partitions</source>
        <translation>Разделы</translation>
    </message>
    <message>
        <source>Partitions to read</source>
        <translation>Читаемые разделы</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>Пароль</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>Приостановить</translation>
    </message>
    <message>
        <source>Pause a type</source>
        <translation>Приостановить тип</translation>
    </message>
    <message>
        <source>Pause it first, so that its messages are not applied while they are being linked.</source>
        <translation>Сначала приостановите его, чтобы сообщения не применялись во время связывания.</translation>
    </message>
    <message>
        <source>Pause receiving below, MB</source>
        <translation>Приостановить приём, если свободно меньше, МБ</translation>
    </message>
    <message>
        <source>Pause the type</source>
        <translation>Приостановить тип</translation>
    </message>
    <message>
        <source>Pause the type, so that nothing is applied, and have the other side send one.</source>
        <translation>Приостановите тип, чтобы ничего не применялось, и попросите другую сторону прислать сообщение.</translation>
    </message>
    <message>
        <source>Paused</source>
        <translation>Приостановлен</translation>
    </message>
    <message numerus="yes">
        <source>Paused: {n} messages wait</source>
        <translation>
            <numerusform>Приостановлен: ждёт {n} сообщение</numerusform>
            <numerusform>Приостановлен: ждут {n} сообщения</numerusform>
            <numerusform>Приостановлен: ждут {n} сообщений</numerusform>
        </translation>
    </message>
    <message>
        <source>Paused: {types}</source>
        <translation>Приостановлены: {types}</translation>
    </message>
    <message>
        <source>Pending</source>
        <translation>В очереди</translation>
    </message>
    <message>
        <source>Picture</source>
        <translation>Картинка</translation>
    </message>
    <message>
        <source>Pictures: {count}</source>
        <translation>Картинок: {count}</translation>
    </message>
    <message>
        <source>Port</source>
        <translation>Порт</translation>
    </message>
    <message>
        <source>Port {port} on {host} cannot be opened: {reason}</source>
        <translation>Не удаётся открыть порт {port} на {host}: {reason}</translation>
    </message>
    <message>
        <source>Position</source>
        <translation>Позиция</translation>
    </message>
    <message>
        <source>Postponed</source>
        <translation>Отложено</translation>
    </message>
    <message>
        <source>Previous message</source>
        <translation>Предыдущее сообщение</translation>
    </message>
    <message>
        <source>Price</source>
        <translation>Цена</translation>
    </message>
    <message>
        <source>Price type</source>
        <translation>Тип цены</translation>
    </message>
    <message>
        <source>Prices</source>
        <translation>Цены</translation>
    </message>
    <message>
        <source>Printed by the handler</source>
        <translation>Вывод обработчика</translation>
    </message>
    <message>
        <source>Processing</source>
        <translation>В работе</translation>
    </message>
    <message>
        <source>Product</source>
        <translation>Товар</translation>
    </message>
    <message>
        <source>Products</source>
        <translation>Товары</translation>
    </message>
    <message>
        <source>Products appear here once an export from 1C is applied.</source>
        <translation>Товары появятся здесь, когда будет применена выгрузка из 1С.</translation>
    </message>
    <message>
        <source>Put the channel back and retry, or discard the messages.</source>
        <translation>Верните канал и повторите или отбросьте сообщения.</translation>
    </message>
    <message>
        <source>Put this version in force?</source>
        <translation>Сделать эту версию действующей?</translation>
    </message>
    <message>
        <source>Python that fits messages to a hub with a format of its own</source>
        <translation>Код на Python, который приводит сообщения к собственному формату хаба</translation>
    </message>
    <message>
        <source>Python that runs before and after each partition</source>
        <translation>Код на Python, который выполняется до и после каждого раздела</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>Очередь</translation>
    </message>
    <message>
        <source>Queueing objects</source>
        <translation>Постановка объектов в очередь</translation>
    </message>
    <message>
        <source>Quiet period, seconds</source>
        <translation>Ожидание последнего файла, секунд</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>Выход</translation>
    </message>
    <message>
        <source>Raw keys are</source>
        <translation>Формат ключей</translation>
    </message>
    <message>
        <source>Raw messages</source>
        <translation>Сообщения без конверта</translation>
    </message>
    <message>
        <source>Raw values are</source>
        <translation>Формат значений</translation>
    </message>
    <message>
        <source>Read again</source>
        <translation>Перечитать</translation>
    </message>
    <message>
        <source>Read again…</source>
        <translation>Перечитать…</translation>
    </message>
    <message>
        <source>Read from</source>
        <translation>Откуда читать</translation>
    </message>
    <message>
        <source>Receive path</source>
        <translation>Путь приёма</translation>
    </message>
    <message>
        <source>Received</source>
        <translation>Получено</translation>
    </message>
    <message>
        <source>Receiving is paused: less than {limit} MB is free on the disk of {folder}</source>
        <translation>Приём приостановлен: на диске с {folder} свободно меньше {limit} МБ</translation>
    </message>
    <message>
        <source>Receiving threads</source>
        <translation>Потоков приёма</translation>
    </message>
    <message>
        <source>Records imported from {file}: {count}</source>
        <translation>Импортировано записей из {file}: {count}</translation>
    </message>
    <message>
        <source>Red is what is here now; green is this version.</source>
        <translation>Красное — то, что здесь сейчас; зелёное — эта версия.</translation>
    </message>
    <message>
        <source>References</source>
        <translation>Ссылки</translation>
    </message>
    <message>
        <source>References, if the sender never sends this type</source>
        <translation>Ссылки, если отправитель не присылает этот тип</translation>
    </message>
    <message>
        <source>Refresh</source>
        <translation>Обновить</translation>
    </message>
    <message>
        <source>Registering</source>
        <translation>Регистрация</translation>
    </message>
    <message>
        <source>Remark</source>
        <translation>Замечание</translation>
    </message>
    <message>
        <source>Remarks: {count}</source>
        <translation>Замечаний: {count}</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Убрать</translation>
    </message>
    <message>
        <source>Renamed fields</source>
        <translation>Переименованные поля</translation>
    </message>
    <message>
        <source>Repeats</source>
        <translation>Повторы</translation>
    </message>
    <message>
        <source>Replace these links</source>
        <translation>Заменить эти связи</translation>
    </message>
    <message>
        <source>Replaced with a fixed id</source>
        <translation>Заменять постоянным идентификатором</translation>
    </message>
    <message>
        <source>Reset all other settings</source>
        <translation>Сбросить все остальные настройки</translation>
    </message>
    <message>
        <source>Resolved: {trouble}</source>
        <translation>Устранено: {trouble}</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>Восстановить</translation>
    </message>
    <message>
        <source>Restore a backup with “exchange-operator restore FILE”. The file was left untouched.</source>
        <translation>Восстановите резервную копию командой «exchange-operator restore ФАЙЛ». Файл не тронут.</translation>
    </message>
    <message>
        <source>Restore the home from {file}?</source>
        <translation>Восстановить папку данных из {file}?</translation>
    </message>
    <message>
        <source>Restore…</source>
        <translation>Восстановить из копии…</translation>
    </message>
    <message>
        <source>Restoring</source>
        <translation>Восстановление</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>Возобновить</translation>
    </message>
    <message>
        <source>Resume it first.</source>
        <translation>Сначала возобновите его.</translation>
    </message>
    <message>
        <source>Resume the type</source>
        <translation>Возобновить тип</translation>
    </message>
    <message>
        <source>Resume {type}</source>
        <translation>Возобновить {type}</translation>
    </message>
    <message>
        <source>Retried by the operator</source>
        <translation>Повторено оператором</translation>
    </message>
    <message>
        <source>Retries</source>
        <translation>Повторы</translation>
    </message>
    <message>
        <source>Retry</source>
        <translation>Повторить</translation>
    </message>
    <message>
        <source>Retry all</source>
        <translation>Повторить все</translation>
    </message>
    <message>
        <source>Retry the copy</source>
        <translation>Сохранить и повторить</translation>
    </message>
    <message numerus="yes">
        <source>Retry {n} messages</source>
        <translation>
            <numerusform>Повторить {n} сообщение</numerusform>
            <numerusform>Повторить {n} сообщения</numerusform>
            <numerusform>Повторить {n} сообщений</numerusform>
        </translation>
    </message>
    <message>
        <source>Retry. If it comes again, send the details to the program&apos;s authors.</source>
        <translation>Повторите. Если ошибка возникнет снова, отправьте подробности авторам программы.</translation>
    </message>
    <message>
        <source>Retrying</source>
        <translation>Повтор сообщений</translation>
    </message>
    <message>
        <source>Revert</source>
        <translation>Вернуть как было</translation>
    </message>
    <message>
        <source>Route</source>
        <translation>Маршрут</translation>
    </message>
    <message>
        <source>Rows written: {count}</source>
        <translation>Записано строк: {count}</translation>
    </message>
    <message>
        <source>Run now</source>
        <translation>Выполнить сейчас</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>Режим работы</translation>
    </message>
    <message>
        <source>SKU</source>
        <translation>Артикул</translation>
    </message>
    <message>
        <source>SQL database</source>
        <translation>База данных SQL</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Сохранить</translation>
    </message>
    <message>
        <source>Save and start</source>
        <translation>Сохранить и запустить</translation>
    </message>
    <message>
        <source>Save files</source>
        <translation>Сохранить файлы</translation>
    </message>
    <message>
        <source>Save files…</source>
        <translation>Сохранить файлы…</translation>
    </message>
    <message>
        <source>Save its body, edit the file, and run “exchange-operator messages edit {id} FILE”.</source>
        <translation>Сохраните его содержимое, исправьте файл и выполните «exchange-operator messages edit {id} ФАЙЛ».</translation>
    </message>
    <message>
        <source>Save support file</source>
        <translation>Сохранить файл для поддержки</translation>
    </message>
    <message>
        <source>Save support file…</source>
        <translation>Файл для поддержки…</translation>
    </message>
    <message>
        <source>Save the body</source>
        <translation>Сохранить содержимое</translation>
    </message>
    <message>
        <source>Save the table as CSV, with these names above the links. Nothing was imported.</source>
        <translation>Сохраните таблицу в CSV, с этими именами над связями. Ничего не импортировано.</translation>
    </message>
    <message>
        <source>Saved in the keyring. Type to replace</source>
        <translation>Сохранён в хранилище паролей. Введите, чтобы заменить</translation>
    </message>
    <message>
        <source>Saved to {file}</source>
        <translation>Сохранено в {file}</translation>
    </message>
    <message>
        <source>Saving</source>
        <translation>Сохранение</translation>
    </message>
    <message>
        <source>Saving the files</source>
        <translation>Сохранение файлов</translation>
    </message>
    <message>
        <source>Scheduled backups are switched off.</source>
        <translation>Резервное копирование по расписанию отключено.</translation>
    </message>
    <message>
        <source>Schema</source>
        <translation>Схема</translation>
    </message>
    <message>
        <source>Secret</source>
        <translation>Секретный ключ</translation>
    </message>
    <message>
        <source>See how far each partition is read, skip ahead, or read messages again.</source>
        <translation>Посмотрите, докуда прочитан каждый раздел, пропустите или перечитайте сообщения.</translation>
    </message>
    <message>
        <source>See what these settings do</source>
        <translation>Проверить настройки на примере</translation>
    </message>
    <message>
        <source>Send a test notice</source>
        <translation>Отправить пробное уведомление</translation>
    </message>
    <message>
        <source>Send again</source>
        <translation>Отправить снова</translation>
    </message>
    <message>
        <source>Send again…</source>
        <translation>Отправить снова…</translation>
    </message>
    <message>
        <source>Send and receive</source>
        <translation>Отправка и приём</translation>
    </message>
    <message>
        <source>Send every object again</source>
        <translation>Отправить все объекты снова</translation>
    </message>
    <message>
        <source>Send every {type} again?</source>
        <translation>Отправить все объекты типа {type} снова?</translation>
    </message>
    <message>
        <source>Send notices</source>
        <translation>Отправлять уведомления</translation>
    </message>
    <message>
        <source>Send path</source>
        <translation>Путь отправки</translation>
    </message>
    <message>
        <source>Send the whole type again…</source>
        <translation>Отправить весь тип снова…</translation>
    </message>
    <message>
        <source>Sender</source>
        <translation>Отправитель</translation>
    </message>
    <message>
        <source>Sent</source>
        <translation>Отправлено</translation>
    </message>
    <message>
        <source>Separate with commas</source>
        <translation>Через запятую</translation>
    </message>
    <message>
        <source>Set a boolean or integer column instead. Then retry.</source>
        <translation>Укажите вместо него логический или целочисленный столбец. Затем повторите.</translation>
    </message>
    <message>
        <source>Set a natural key for the type, or check that its fields are filled; then retry.</source>
        <translation>Задайте для типа естественный ключ или проверьте, что его поля заполнены; затем повторите.</translation>
    </message>
    <message>
        <source>Set by an environment variable, which comes first</source>
        <translation>Задан переменной окружения: действует её значение</translation>
    </message>
    <message>
        <source>Set in every object that comes in</source>
        <translation>Проставляются в каждом входящем объекте</translation>
    </message>
    <message>
        <source>Set up a channel</source>
        <translation>Настроить канал</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>Настройки</translation>
    </message>
    <message>
        <source>Settings exported, without passwords and secrets</source>
        <translation>Настройки экспортированы, без паролей и секретов</translation>
    </message>
    <message>
        <source>Settings imported</source>
        <translation>Настройки импортированы</translation>
    </message>
    <message>
        <source>Settings saved</source>
        <translation>Настройки сохранены</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>Показать</translation>
    </message>
    <message>
        <source>Show exports</source>
        <translation>Показать выгрузки</translation>
    </message>
    <message>
        <source>Show its messages</source>
        <translation>Показать его сообщения</translation>
    </message>
    <message>
        <source>Show messages</source>
        <translation>Показать сообщения</translation>
    </message>
    <message>
        <source>Show more</source>
        <translation>Показать ещё</translation>
    </message>
    <message>
        <source>Show partitions</source>
        <translation>Показать разделы</translation>
    </message>
    <message>
        <source>Show the details to whoever runs the database, then retry.</source>
        <translation>Покажите подробности администратору базы данных и повторите.</translation>
    </message>
    <message>
        <source>Show the details to whoever runs the hub. Work goes on by itself afterwards.</source>
        <translation>Покажите подробности администратору хаба. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Show the details to whoever runs the server, then retry.</source>
        <translation>Покажите подробности администратору сервера и повторите.</translation>
    </message>
    <message>
        <source>Show the details to whoever wrote the dialect. Retry once it is corrected.</source>
        <translation>Покажите подробности автору диалекта. Повторите, когда его исправят.</translation>
    </message>
    <message>
        <source>Show the details to whoever wrote the handler. Retry once it or the data is corrected.</source>
        <translation>Покажите подробности автору обработчика. Повторите, когда исправят обработчик или данные.</translation>
    </message>
    <message>
        <source>Show the details to whoever wrote the hook.</source>
        <translation>Покажите подробности автору хука.</translation>
    </message>
    <message>
        <source>Show the message to whoever runs the other side, then retry.</source>
        <translation>Покажите сообщение администратору другой стороны и повторите.</translation>
    </message>
    <message>
        <source>Show this to whoever wrote the handler.</source>
        <translation>Покажите это автору обработчика.</translation>
    </message>
    <message>
        <source>Show what is typed</source>
        <translation>Показать введённое</translation>
    </message>
    <message>
        <source>Sign in with SASL</source>
        <translation>Вход через SASL</translation>
    </message>
    <message>
        <source>Since</source>
        <translation>Начало</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>Размер</translation>
    </message>
    <message>
        <source>Size of a chunk, bytes</source>
        <translation>Размер части, байт</translation>
    </message>
    <message>
        <source>Skip ahead</source>
        <translation>Пропустить</translation>
    </message>
    <message>
        <source>Skip ahead…</source>
        <translation>Пропустить…</translation>
    </message>
    <message>
        <source>Skip fields that have no column</source>
        <translation>Пропускать поля без столбца</translation>
    </message>
    <message>
        <source>Skip to</source>
        <translation>Докуда пропустить</translation>
    </message>
    <message>
        <source>Skipping needs a point after the position, and reading again one before it.</source>
        <translation>Для пропуска нужна точка после текущей позиции, а для перечитывания — до неё.</translation>
    </message>
    <message>
        <source>Some channels or types are paused</source>
        <translation>Некоторые каналы или типы приостановлены</translation>
    </message>
    <message>
        <source>Some work is overdue</source>
        <translation>Часть работы затянулась</translation>
    </message>
    <message>
        <source>Some work takes long. If you force the stop, it runs again at the next start.</source>
        <translation>Часть работы затянулась. Если прервать обмен, она выполнится заново при следующем запуске.</translation>
    </message>
    <message>
        <source>Someone else is working with it. Work goes on by itself when they let go.</source>
        <translation>С ними работает кто-то другой. Обмен продолжится автоматически, когда они освободятся.</translation>
    </message>
    <message>
        <source>Something else has read this node&apos;s changes: 1C&apos;s counter rose from {was} to {now}</source>
        <translation>Изменения этого узла прочитал кто-то ещё: счётчик 1С вырос с {was} до {now}</translation>
    </message>
    <message>
        <source>Something needs your attention.</source>
        <translation>Кое-что требует вашего внимания.</translation>
    </message>
    <message>
        <source>Something unexpected went wrong: {error}</source>
        <translation>Непредвиденная ошибка: {error}</translation>
    </message>
    <message>
        <source>Split it into several.</source>
        <translation>Разделите его на несколько.</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>Запустить</translation>
    </message>
    <message>
        <source>Start it first.</source>
        <translation>Сначала запустите его.</translation>
    </message>
    <message>
        <source>Start the exchange</source>
        <translation>Запустить обмен</translation>
    </message>
    <message>
        <source>Start when the window opens</source>
        <translation>Запускать при открытии окна</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>Запуск…</translation>
    </message>
    <message>
        <source>Starts, stops, outages and all that an operator does are written down here.</source>
        <translation>Сюда записываются запуски, остановки, сбои и все действия оператора.</translation>
    </message>
    <message>
        <source>State</source>
        <translation>Состояние</translation>
    </message>
    <message>
        <source>Stock</source>
        <translation>Остатки</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Остановить</translation>
    </message>
    <message>
        <source>Stop and quit</source>
        <translation>Остановить и выйти</translation>
    </message>
    <message>
        <source>Stop and switch</source>
        <translation>Остановить и перейти</translation>
    </message>
    <message>
        <source>Stop it first. If this is a test copy, give it channels of its own.</source>
        <translation>Сначала остановите его. Если это тестовая копия, настройте ей собственные каналы.</translation>
    </message>
    <message>
        <source>Stop loading</source>
        <translation>Остановить выгрузку</translation>
    </message>
    <message>
        <source>Stop that one first.</source>
        <translation>Сначала остановите его.</translation>
    </message>
    <message>
        <source>Stop the exchange?</source>
        <translation>Остановить обмен?</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>Остановлен</translation>
    </message>
    <message>
        <source>Stopping…</source>
        <translation>Остановка…</translation>
    </message>
    <message>
        <source>Storage</source>
        <translation>Хранение</translation>
    </message>
    <message>
        <source>Storefront</source>
        <translation>Витрина</translation>
    </message>
    <message>
        <source>Such a file can make its reader open other files or run out of memory, so it was not read.</source>
        <translation>Такой файл может заставить программу открыть другие файлы или исчерпать память, поэтому он не прочитан.</translation>
    </message>
    <message>
        <source>Such as Europe/Moscow. If empty, this computer&apos;s</source>
        <translation>Например, Europe/Moscow. Если пусто — как на этом компьютере</translation>
    </message>
    <message>
        <source>Such as https://hub.example:8765</source>
        <translation>Например, https://hub.example:8765</translation>
    </message>
    <message>
        <source>Superseded</source>
        <translation>Заменено</translation>
    </message>
    <message>
        <source>Switch data folder</source>
        <translation>Сменить папку данных</translation>
    </message>
    <message>
        <source>TLS certificate</source>
        <translation>Сертификат TLS</translation>
    </message>
    <message>
        <source>TLS key</source>
        <translation>Ключ TLS</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>Таблица</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>Таблицы</translation>
    </message>
    <message>
        <source>Take as it is</source>
        <translation>Принять как есть</translation>
    </message>
    <message>
        <source>Take exports from 1C</source>
        <translation>Принимать выгрузки из 1С</translation>
    </message>
    <message>
        <source>Take this one</source>
        <translation>Принять эту версию</translation>
    </message>
    <message>
        <source>Taken by the operator</source>
        <translation>Принято оператором</translation>
    </message>
    <message>
        <source>Tell after, seconds</source>
        <translation>Сообщать через, секунд</translation>
    </message>
    <message>
        <source>Test connection</source>
        <translation>Проверить соединение</translation>
    </message>
    <message>
        <source>Testing…</source>
        <translation>Идёт проверка…</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>Текст</translation>
    </message>
    <message>
        <source>That object is in #{id}</source>
        <translation>Этот объект — в № {id}</translation>
    </message>
    <message>
        <source>The CA certificate {file} cannot be read: {reason}</source>
        <translation>Не удаётся прочитать корневой сертификат {file}: {reason}</translation>
    </message>
    <message>
        <source>The Errors page says why, and retries them.</source>
        <translation>На странице «Ошибки» можно узнать причину и повторить их.</translation>
    </message>
    <message>
        <source>The Exports page says why.</source>
        <translation>Причина указана на странице «Выгрузки».</translation>
    </message>
    <message>
        <source>The address or a header for {address} holds a character that HTTP does not allow</source>
        <translation>В адресе или заголовке для {address} есть символ, недопустимый в HTTP</translation>
    </message>
    <message>
        <source>The backup could not be restored: {reason}</source>
        <translation>Не удалось восстановить резервную копию: {reason}</translation>
    </message>
    <message>
        <source>The backup {file} could not be written: {reason}</source>
        <translation>Не удалось записать резервную копию {file}: {reason}</translation>
    </message>
    <message>
        <source>The beginning</source>
        <translation>Начало</translation>
    </message>
    <message>
        <source>The body is empty.</source>
        <translation>Содержимое пусто.</translation>
    </message>
    <message>
        <source>The call to {address} was stopped</source>
        <translation>Обращение к {address} остановлено</translation>
    </message>
    <message>
        <source>The certificate of {address} is not trusted: {reason}</source>
        <translation>Сертификат сервера {address} не прошёл проверку: {reason}</translation>
    </message>
    <message>
        <source>The certificate {file} or its key cannot be used: {reason}</source>
        <translation>Нельзя использовать сертификат {file} или его ключ: {reason}</translation>
    </message>
    <message>
        <source>The channel answers</source>
        <translation>Канал отвечает</translation>
    </message>
    <message>
        <source>The channel “{channel}” is no longer in the settings, or no longer sends</source>
        <translation>Канала «{channel}» больше нет в настройках, или он больше не отправляет</translation>
    </message>
    <message>
        <source>The channel “{channel}” is paused</source>
        <translation>Канал «{channel}» приостановлен</translation>
    </message>
    <message>
        <source>The channel “{channel}” reads no such topic or partition</source>
        <translation>Канал «{channel}» не читает такой топик или раздел</translation>
    </message>
    <message>
        <source>The channel “{channel}” was paused</source>
        <translation>Работа канала «{channel}» приостановлена</translation>
    </message>
    <message>
        <source>The channel “{channel}” was resumed</source>
        <translation>Работа канала «{channel}» возобновлена</translation>
    </message>
    <message>
        <source>The channel&apos;s settings</source>
        <translation>Настройки канала</translation>
    </message>
    <message>
        <source>The chosen node of “{plan}” stands for the 1C base itself</source>
        <translation>Выбранный узел плана «{plan}» обозначает саму базу 1С</translation>
    </message>
    <message>
        <source>The column “{column}” of “{table}” cannot mark a deletion</source>
        <translation>Столбец «{column}» таблицы «{table}» не может служить пометкой удаления</translation>
    </message>
    <message>
        <source>The connection broke, or a handler or a trigger ended the transaction. A handler must not commit or roll back on the driver&apos;s own connection.</source>
        <translation>Соединение оборвалось, либо транзакцию завершил обработчик или триггер. Обработчик не должен фиксировать или откатывать транзакцию напрямую через соединение драйвера.</translation>
    </message>
    <message>
        <source>The connection to {address} broke off</source>
        <translation>Соединение с {address} оборвалось</translation>
    </message>
    <message>
        <source>The connection works</source>
        <translation>Соединение работает</translation>
    </message>
    <message>
        <source>The data for the table “{table}” does not have the shape of its rows: {value}</source>
        <translation>Данные для таблицы «{table}» не соответствуют устройству её строк: {value}</translation>
    </message>
    <message>
        <source>The data is locked in 1C: {reason}</source>
        <translation>Данные заблокированы в 1С: {reason}</translation>
    </message>
    <message>
        <source>The data is nested deeper than {limit} levels</source>
        <translation>Вложенность данных больше предельной ({limit})</translation>
    </message>
    <message>
        <source>The database accepted the write, which was then undone.</source>
        <translation>База данных приняла запись, после чего та была отменена.</translation>
    </message>
    <message>
        <source>The database failed on {type}: {reason}</source>
        <translation>Ошибка базы данных на {type}: {reason}</translation>
    </message>
    <message>
        <source>The database has no table “{table}”</source>
        <translation>В базе данных нет таблицы «{table}»</translation>
    </message>
    <message>
        <source>The database is sound, and takes {size} MB</source>
        <translation>База данных исправна и занимает {size} МБ</translation>
    </message>
    <message>
        <source>The database refused {type}: {reason}</source>
        <translation>База данных отклонила {type}: {reason}</translation>
    </message>
    <message>
        <source>The database that catalogue exports are applied to.</source>
        <translation>База данных, к которой применяются выгрузки каталога.</translation>
    </message>
    <message>
        <source>The database that was there is kept as {file}</source>
        <translation>Прежняя база данных сохранена как {file}</translation>
    </message>
    <message>
        <source>The database transaction ended before its time, and nothing of it was kept</source>
        <translation>Транзакция базы данных завершилась раньше времени, и из неё ничего не сохранилось</translation>
    </message>
    <message>
        <source>The database {database} cannot be used: {reason}</source>
        <translation>База данных {database} недоступна: {reason}</translation>
    </message>
    <message>
        <source>The database {database} is busy: {reason}</source>
        <translation>База данных {database} занята: {reason}</translation>
    </message>
    <message>
        <source>The database {file} is damaged</source>
        <translation>База данных {file} повреждена</translation>
    </message>
    <message>
        <source>The demo&apos;s hub or engines did not get going</source>
        <translation>Не удалось запустить хаб или обмен для демонстрации</translation>
    </message>
    <message>
        <source>The dialect&apos;s `ack` failed: {error}</source>
        <translation>Ошибка в функции диалекта `ack`: {error}</translation>
    </message>
    <message>
        <source>The dialect&apos;s `{function}` failed on this message: {error}</source>
        <translation>Ошибка в функции диалекта `{function}` на этом сообщении: {error}</translation>
    </message>
    <message>
        <source>The disk has {size} MB free</source>
        <translation>На диске свободно {size} МБ</translation>
    </message>
    <message>
        <source>The edited text is not a valid message: {reason}</source>
        <translation>Исправленный текст не является допустимым сообщением: {reason}</translation>
    </message>
    <message>
        <source>The end</source>
        <translation>Конец</translation>
    </message>
    <message>
        <source>The engine ended while working on this message</source>
        <translation>Обмен завершился во время работы над этим сообщением</translation>
    </message>
    <message>
        <source>The exchange cannot use its own tables in the database: {reason}</source>
        <translation>Обмен не может использовать свои служебные таблицы в базе данных: {reason}</translation>
    </message>
    <message>
        <source>The exchange ended unexpectedly: {reason}</source>
        <translation>Обмен неожиданно завершился: {reason}</translation>
    </message>
    <message>
        <source>The exchange goes on</source>
        <translation>Обмен продолжается</translation>
    </message>
    <message>
        <source>The exchange has started, and waits for the first answers.</source>
        <translation>Обмен запущен и ждёт первых ответов.</translation>
    </message>
    <message>
        <source>The exchange is not running</source>
        <translation>Обмен не запущен</translation>
    </message>
    <message>
        <source>The exchange is running, and nothing has failed.</source>
        <translation>Обмен идёт, ошибок нет.</translation>
    </message>
    <message>
        <source>The exchange is starting…</source>
        <translation>Обмен запускается…</translation>
    </message>
    <message>
        <source>The exchange is stopped</source>
        <translation>Обмен остановлен</translation>
    </message>
    <message>
        <source>The exchange is stopping…</source>
        <translation>Обмен останавливается…</translation>
    </message>
    <message>
        <source>The exchange plan “{plan}” has no node “{node}”</source>
        <translation>В плане обмена «{plan}» нет узла «{node}»</translation>
    </message>
    <message>
        <source>The exchange runs, and no worker holds anything at this moment.</source>
        <translation>Обмен идёт, и сейчас ни один исполнитель не занят.</translation>
    </message>
    <message>
        <source>The exchange started</source>
        <translation>Обмен запущен</translation>
    </message>
    <message>
        <source>The exchange stopped</source>
        <translation>Обмен остановлен</translation>
    </message>
    <message>
        <source>The exchange stops, and the queues, the ID map and the settings go back to the time of the backup. The present database is kept in the home&apos;s folder “backups”.</source>
        <translation>Обмен остановится, а очереди, таблица соответствий и настройки вернутся ко времени создания копии. Текущая база данных сохранится в подпапке «backups».</translation>
    </message>
    <message>
        <source>The exchange with 1C is not waiting for a go-ahead</source>
        <translation>Обмен с 1С не ждёт разрешения продолжить</translation>
    </message>
    <message>
        <source>The export could not be applied: {error}</source>
        <translation>Не удалось применить выгрузку: {error}</translation>
    </message>
    <message>
        <source>The export is taken again by itself. If this repeats, check the computer&apos;s free memory.</source>
        <translation>Выгрузка будет обработана заново сама. Если это повторяется, проверьте свободную память компьютера.</translation>
    </message>
    <message>
        <source>The export lacks {share}% of the catalogue (products: {products}, offers: {offers})</source>
        <translation>В выгрузке нет {share}% каталога (товаров: {products}, предложений: {offers})</translation>
    </message>
    <message>
        <source>The field has too few digits. The object is in 1C with that number, and a new document is left unposted. Correct the number with “Edit and retry”, or have the field widened and retry.</source>
        <translation>В поле слишком мало разрядов. Объект записан в 1С с этим числом, а новый документ не проведён. Поправьте число через «Исправить и повторить» или попросите расширить поле и повторите.</translation>
    </message>
    <message>
        <source>The field {field} of {type} ({expected}) cannot take {value}</source>
        <translation>Поле {field} объекта {type} ({expected}) не может принять {value}</translation>
    </message>
    <message>
        <source>The field {field} of {type} holds the invisible character {character}</source>
        <translation>В поле {field} объекта {type} есть невидимый символ {character}</translation>
    </message>
    <message>
        <source>The field {field} of {type} names {id}, which is not in 1C</source>
        <translation>Поле {field} объекта {type} ссылается на {id}, которого нет в 1С</translation>
    </message>
    <message>
        <source>The files of an export cannot be written: {reason}</source>
        <translation>Не удаётся записать файлы выгрузки: {reason}</translation>
    </message>
    <message>
        <source>The first one was taken. Retry to apply this one as well, or discard it.</source>
        <translation>Первое было принято. Повторите, чтобы применить и это, или отбросьте его.</translation>
    </message>
    <message>
        <source>The folder {folder} cannot be used as a home: {reason}</source>
        <translation>Папку {folder} нельзя использовать как папку данных: {reason}</translation>
    </message>
    <message>
        <source>The full load of {type} is read: {count} objects</source>
        <translation>Начальная выгрузка {type} прочитана, объектов: {count}</translation>
    </message>
    <message>
        <source>The full load was stopped</source>
        <translation>Начальная выгрузка остановлена</translation>
    </message>
    <message>
        <source>The handler does not accept this data. Have it corrected at its source, or edit and retry.</source>
        <translation>Обработчик не принимает эти данные. Попросите исправить их в источнике или исправьте и повторите.</translation>
    </message>
    <message>
        <source>The handler for {type} failed: {error}</source>
        <translation>Ошибка в обработчике {type}: {error}</translation>
    </message>
    <message>
        <source>The handler hangs, or the local system does not answer.</source>
        <translation>Обработчик завис, или локальная система не отвечает.</translation>
    </message>
    <message>
        <source>The handler left a transaction open, and it was rolled back</source>
        <translation>Обработчик оставил транзакцию открытой, и она отменена</translation>
    </message>
    <message>
        <source>The handlers in {file} cannot be loaded: {error}</source>
        <translation>Не удаётся загрузить обработчики из {file}: {error}</translation>
    </message>
    <message>
        <source>The handlers load</source>
        <translation>Обработчики загружаются без ошибок</translation>
    </message>
    <message>
        <source>The home was restored from {file}</source>
        <translation>Папка данных восстановлена из {file}</translation>
    </message>
    <message>
        <source>The home {folder} is on a network drive</source>
        <translation>Папка данных {folder} находится на сетевом диске</translation>
    </message>
    <message>
        <source>The home&apos;s database cannot be written: {reason}</source>
        <translation>Не удаётся писать в базу папки данных: {reason}</translation>
    </message>
    <message>
        <source>The hook {hook} failed on “{topic}”, partition {partition}: {error}</source>
        <translation>Ошибка в хуке {hook} на «{topic}», раздел {partition}: {error}</translation>
    </message>
    <message>
        <source>The hub already has a client “{name}”</source>
        <translation>У хаба уже есть клиент «{name}»</translation>
    </message>
    <message>
        <source>The hub has no client “{name}”</source>
        <translation>У хаба нет клиента «{name}»</translation>
    </message>
    <message>
        <source>The hub {address} delivers messages without a Delivery-Id to acknowledge them by</source>
        <translation>Хаб {address} доставляет сообщения без Delivery-Id, по которому их можно подтвердить</translation>
    </message>
    <message>
        <source>The hub {address} fails at {path} (HTTP {status}): {reason}</source>
        <translation>Ошибка хаба {address} по пути {path} (HTTP {status}): {reason}</translation>
    </message>
    <message>
        <source>The job “{job}”</source>
        <translation>Задание «{job}»</translation>
    </message>
    <message>
        <source>The keyring works</source>
        <translation>Хранилище паролей работает</translation>
    </message>
    <message>
        <source>The last backup was made on {time}</source>
        <translation>Последняя резервная копия создана {time}</translation>
    </message>
    <message>
        <source>The last run ended abruptly; {count} interrupted messages run again</source>
        <translation>Прошлый запуск завершился аварийно; прерванные сообщения ({count}) обрабатываются заново</translation>
    </message>
    <message>
        <source>The latest: {title}</source>
        <translation>Последняя: {title}</translation>
    </message>
    <message>
        <source>The list of the export&apos;s files</source>
        <translation>Список файлов выгрузки</translation>
    </message>
    <message>
        <source>The load goes on while the exchange runs.</source>
        <translation>Выгрузка идёт, пока работает обмен.</translation>
    </message>
    <message>
        <source>The local object stays. When {node} sends this object again, it is identified anew, and a second one may be created.</source>
        <translation>Локальный объект останется. Когда {node} снова пришлёт этот объект, он будет опознан заново, и может появиться дубль.</translation>
    </message>
    <message>
        <source>The local objects stay as they are: the waiting messages that would overwrite them are discarded. Later changes update them as usual.</source>
        <translation>Локальные объекты останутся как есть: ожидающие сообщения, которые перезаписали бы их, будут отброшены. Последующие изменения обновят их как обычно.</translation>
    </message>
    <message>
        <source>The local system answers</source>
        <translation>Локальная система отвечает</translation>
    </message>
    <message>
        <source>The local system is not a 1C base</source>
        <translation>Локальная система — не база 1С</translation>
    </message>
    <message>
        <source>The local system is not a SQL database</source>
        <translation>Локальная система — не база данных SQL</translation>
    </message>
    <message>
        <source>The manifest {file} cannot be read: {reason}</source>
        <translation>Не удаётся прочитать опись {file}: {reason}</translation>
    </message>
    <message>
        <source>The message cannot be read: {reason}</source>
        <translation>Не удаётся прочитать сообщение: {reason}</translation>
    </message>
    <message>
        <source>The message in hand fails and can be retried; the others run again. What its handler has already done outside this program is not undone.</source>
        <translation>Текущее сообщение завершится ошибкой, и его можно будет повторить; остальные обработаются заново. То, что обработчик уже сделал вне этой программы, не отменяется.</translation>
    </message>
    <message>
        <source>The message is kept, but the hub will offer it again until the dialect is corrected.</source>
        <translation>Сообщение сохранено, но хаб будет предлагать его снова, пока диалект не исправят.</translation>
    </message>
    <message>
        <source>The message is larger than {limit} MB</source>
        <translation>Сообщение больше {limit} МБ</translation>
    </message>
    <message>
        <source>The message is signed with this node&apos;s name, {node}, but this node has no record of it</source>
        <translation>Сообщение подписано именем этого узла, {node}, но узел о нём ничего не знает</translation>
    </message>
    <message>
        <source>The message&apos;s key cannot be read as {serde}: {reason}</source>
        <translation>Ключ сообщения не читается как {serde}: {reason}</translation>
    </message>
    <message>
        <source>The message&apos;s value cannot be read as {serde}: {reason}</source>
        <translation>Значение сообщения не читается как {serde}: {reason}</translation>
    </message>
    <message>
        <source>The messages are kept. This hub needs a dialect with an `ack` function.</source>
        <translation>Сообщения сохранены. Для этого хаба нужен диалект с функцией `ack`.</translation>
    </message>
    <message>
        <source>The name in {address} is not known on this network</source>
        <translation>Не удаётся найти сервер {address} в этой сети</translation>
    </message>
    <message>
        <source>The next offset to read</source>
        <translation>Следующее читаемое смещение</translation>
    </message>
    <message>
        <source>The object is in 1C with the shorter text, and a new document is left unposted. Shorten the text with “Edit and retry”, or have the field lengthened and retry.</source>
        <translation>Объект записан в 1С с укороченным текстом, а новый документ не проведён. Сократите текст через «Исправить и повторить» или попросите удлинить поле и повторите.</translation>
    </message>
    <message>
        <source>The object is sent again</source>
        <translation>Объект отправляется снова</translation>
    </message>
    <message>
        <source>The object would be sent like this</source>
        <translation>Объект был бы отправлен так</translation>
    </message>
    <message>
        <source>The object&apos;s story</source>
        <translation>История объекта</translation>
    </message>
    <message>
        <source>The one host that may be sent the password unencrypted</source>
        <translation>Единственный сервер, которому можно передавать пароль без шифрования</translation>
    </message>
    <message>
        <source>The operator aborted the work on this message</source>
        <translation>Оператор прервал работу над этим сообщением</translation>
    </message>
    <message>
        <source>The operator did not find {type} {id} in 1C</source>
        <translation>Оператор не нашёл {type} {id} в 1С</translation>
    </message>
    <message>
        <source>The operator found {type} {id} in 1C, as {found}</source>
        <translation>Оператор нашёл {type} {id} в 1С как {found}</translation>
    </message>
    <message>
        <source>The operator let the exchange go on with the restored 1C base</source>
        <translation>Оператор разрешил продолжить обмен с восстановленной базой 1С</translation>
    </message>
    <message>
        <source>The original in {folder} is running, with the same channels</source>
        <translation>Оригинал в {folder} запущен с теми же каналами</translation>
    </message>
    <message>
        <source>The other side works, but fails on this message: {reason}</source>
        <translation>Другая сторона работает, но даёт ошибку на этом сообщении: {reason}</translation>
    </message>
    <message>
        <source>The partitions cannot be shown</source>
        <translation>Не удаётся показать разделы</translation>
    </message>
    <message>
        <source>The password is not sent to {host}, because the connection is not encrypted</source>
        <translation>Пароль не передаётся на {host}, потому что соединение не зашифровано</translation>
    </message>
    <message>
        <source>The password was not sent to {address}, because the connection is not encrypted</source>
        <translation>Пароль не передан на {address}, потому что соединение не зашифровано</translation>
    </message>
    <message>
        <source>The position changed meanwhile, so nothing was moved</source>
        <translation>Позиция за это время изменилась, поэтому ничего не сдвинуто</translation>
    </message>
    <message>
        <source>The position is moved</source>
        <translation>Позиция сдвинута</translation>
    </message>
    <message>
        <source>The process that reads an export ended abruptly, with status {status}</source>
        <translation>Процесс чтения выгрузки завершился аварийно, с кодом {status}</translation>
    </message>
    <message>
        <source>The product is not in the catalogue; its offer is kept until it comes</source>
        <translation>Товара нет в каталоге; его предложение сохранено до прихода товара</translation>
    </message>
    <message>
        <source>The proxy server does not connect to {address}</source>
        <translation>Прокси-сервер не соединяет с {address}</translation>
    </message>
    <message>
        <source>The record has an id longer than {limit} characters, and was left out</source>
        <translation>Идентификатор записи длиннее {limit} символов, она пропущена</translation>
    </message>
    <message>
        <source>The record has no id, and was left out</source>
        <translation>У записи нет идентификатора, она пропущена</translation>
    </message>
    <message>
        <source>The record store is restored with the home, so there is nothing to apply again.</source>
        <translation>Встроенное хранилище восстанавливается вместе с папкой данных, поэтому применять снова нечего.</translation>
    </message>
    <message>
        <source>The reply from {address} is larger than {limit} MB</source>
        <translation>Ответ от {address} больше {limit} МБ</translation>
    </message>
    <message>
        <source>The row has more cells than the header has columns</source>
        <translation>В строке больше ячеек, чем столбцов в заголовке</translation>
    </message>
    <message>
        <source>The row written to “{table}” is not there afterwards</source>
        <translation>Строки, записанной в «{table}», после записи там нет</translation>
    </message>
    <message>
        <source>The same for exports from 1C. 0: never</source>
        <translation>То же для выгрузок из 1С. 0 — не следить</translation>
    </message>
    <message>
        <source>The search text is longer than {limit} characters</source>
        <translation>Текст для поиска длиннее {limit} символов</translation>
    </message>
    <message>
        <source>The secret can be kept in memory instead, until the program closes.</source>
        <translation>Вместо этого секрет можно хранить в памяти, до закрытия программы.</translation>
    </message>
    <message>
        <source>The secret is empty, so it was not saved</source>
        <translation>Секрет пуст, поэтому не сохранён</translation>
    </message>
    <message>
        <source>The secret of “{name}” was changed</source>
        <translation>Секрет «{name}» изменён</translation>
    </message>
    <message>
        <source>The settings of {type} name “{name}”, which 1C does not have</source>
        <translation>В настройках {type} указано «{name}», чего нет в 1С</translation>
    </message>
    <message>
        <source>The settings that the file names are changed. A running exchange follows at once.</source>
        <translation>Изменятся настройки, указанные в файле. Запущенный обмен учтёт их сразу.</translation>
    </message>
    <message>
        <source>The settings were changed</source>
        <translation>Настройки изменены</translation>
    </message>
    <message>
        <source>The settings were not changed: {reason}</source>
        <translation>Настройки не изменены: {reason}</translation>
    </message>
    <message>
        <source>The settings were saved without the secret</source>
        <translation>Настройки сохранены без секрета</translation>
    </message>
    <message>
        <source>The start of {size}</source>
        <translation>Показано начало; всего {size}</translation>
    </message>
    <message>
        <source>The storefront has newer data for this, which stays</source>
        <translation>На витрине есть более новые данные, они остаются</translation>
    </message>
    <message>
        <source>The storefront is empty</source>
        <translation>Витрина пуста</translation>
    </message>
    <message>
        <source>The storefront was left as it was. Retry, and report the details if it happens again.</source>
        <translation>Витрина не изменена. Повторите, а если ошибка возникнет снова, сообщите подробности.</translation>
    </message>
    <message>
        <source>The storefront was left as it was. Show this to whoever keeps that database, then retry.</source>
        <translation>Витрина не изменена. Покажите это администратору её базы данных и повторите.</translation>
    </message>
    <message>
        <source>The storefront&apos;s database refused the export: {reason}</source>
        <translation>База данных витрины отклонила выгрузку: {reason}</translation>
    </message>
    <message>
        <source>The storefront&apos;s tables cannot be made: {reason}</source>
        <translation>Не удаётся создать таблицы витрины: {reason}</translation>
    </message>
    <message>
        <source>The support file was saved as {file}</source>
        <translation>Файл для поддержки сохранён как {file}</translation>
    </message>
    <message>
        <source>The table “{table}” cannot hold the id {id}, and makes no ids itself</source>
        <translation>Таблица «{table}» не может хранить идентификатор {id} и не создаёт идентификаторы сама</translation>
    </message>
    <message>
        <source>The table “{table}” has no column set for: {fields}</source>
        <translation>В таблице «{table}» не заданы столбцы для: {fields}</translation>
    </message>
    <message>
        <source>The table “{table}” has no column “{column}”</source>
        <translation>В таблице «{table}» нет столбца «{column}»</translation>
    </message>
    <message>
        <source>The test notice was sent</source>
        <translation>Пробное уведомление отправлено</translation>
    </message>
    <message>
        <source>The topic “{topic}” cannot be used: {reason}</source>
        <translation>Топик «{topic}» недоступен: {reason}</translation>
    </message>
    <message>
        <source>The topic “{topic}” has no partition {partition}</source>
        <translation>В топике «{topic}» нет раздела {partition}</translation>
    </message>
    <message>
        <source>The topic “{topic}” refused the message: {reason}</source>
        <translation>Топик «{topic}» отклонил сообщение: {reason}</translation>
    </message>
    <message>
        <source>The trial crashed</source>
        <translation>Проба завершилась аварийно</translation>
    </message>
    <message>
        <source>The trial was ended after {seconds} seconds</source>
        <translation>Проба прервана через {seconds} с</translation>
    </message>
    <message>
        <source>The version was taken</source>
        <translation>Версия принята</translation>
    </message>
    <message>
        <source>The watched folder {folder} cannot be used: {reason}</source>
        <translation>Отслеживаемая папка {folder} недоступна: {reason}</translation>
    </message>
    <message>
        <source>The watched folder {folder} holds this program&apos;s own files</source>
        <translation>В отслеживаемой папке {folder} лежат файлы самой программы</translation>
    </message>
    <message>
        <source>The ways to other nodes. A message goes to every channel that takes its type.</source>
        <translation>Каналы связывают этот узел с другими. Сообщение уходит в каждый канал, который принимает его тип.</translation>
    </message>
    <message>
        <source>The work may have just ended. A job ends when the exchange is stopped.</source>
        <translation>Возможно, работа только что закончилась. Задание завершается при остановке обмена.</translation>
    </message>
    <message>
        <source>The work of “{thread}” was aborted</source>
        <translation>Работа «{thread}» прервана</translation>
    </message>
    <message>
        <source>Their messages wait: {names}</source>
        <translation>Их сообщения ждут: {names}</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>Тема</translation>
    </message>
    <message>
        <source>There is no CommerceML file or picture in {file}</source>
        <translation>В {file} нет ни файлов CommerceML, ни картинок</translation>
    </message>
    <message>
        <source>There is no channel “{channel}”</source>
        <translation>Канала «{channel}» нет</translation>
    </message>
    <message>
        <source>There is no export {id}</source>
        <translation>Выгрузки {id} нет</translation>
    </message>
    <message>
        <source>There is no group of errors {group}</source>
        <translation>Группы ошибок {group} нет</translation>
    </message>
    <message>
        <source>There is no handler for {type}, and its body is not an object that could be copied</source>
        <translation>Для {type} нет обработчика, а содержимое — не объект, который можно скопировать</translation>
    </message>
    <message>
        <source>There is no keyring, or it is locked: secrets have to come from the environment</source>
        <translation>Хранилища паролей нет, или оно заблокировано: секреты нужно задавать в переменных окружения</translation>
    </message>
    <message>
        <source>There is no message {id}</source>
        <translation>Сообщения {id} нет</translation>
    </message>
    <message>
        <source>There is no room for a backup in {folder}</source>
        <translation>В {folder} нет места для резервной копии</translation>
    </message>
    <message>
        <source>There is no {type} with the id {id} here</source>
        <translation>Здесь нет {type} с идентификатором {id}</translation>
    </message>
    <message>
        <source>There is nothing to discard</source>
        <translation>Отбрасывать нечего</translation>
    </message>
    <message>
        <source>There was nothing to retry</source>
        <translation>Повторять было нечего</translation>
    </message>
    <message>
        <source>These locks are left from its last run. The next start frees them.</source>
        <translation>Эти блокировки остались от прошлого запуска. Следующий запуск их снимет.</translation>
    </message>
    <message>
        <source>This cannot be done to export {id} in its present state</source>
        <translation>В текущем состоянии выгрузки {id} это невозможно</translation>
    </message>
    <message>
        <source>This computer has no keyring to keep secrets in, or it is locked</source>
        <translation>На этом компьютере нет хранилища паролей, или оно заблокировано</translation>
    </message>
    <message>
        <source>This copy of Exchange Operator was installed without Kafka</source>
        <translation>«Оператор обмена» установлен без поддержки Kafka</translation>
    </message>
    <message>
        <source>This home was confirmed, and may exchange</source>
        <translation>Папка данных подтверждена и может участвовать в обмене</translation>
    </message>
    <message>
        <source>This home was copied or moved: it last exchanged in {folder} on {computer}</source>
        <translation>Папка данных скопирована или перенесена: последний обмен шёл из {folder} на {computer}</translation>
    </message>
    <message>
        <source>This home was restored, and knows nothing of what was exchanged from {since} to {until}</source>
        <translation>Папка данных восстановлена из копии и не содержит сведений об обмене с {since} по {until}</translation>
    </message>
    <message>
        <source>This home was written by a newer version of Exchange Operator</source>
        <translation>Папка данных записана более новой версией «Оператора обмена»</translation>
    </message>
    <message>
        <source>This installation&apos;s name</source>
        <translation>Имя этого узла в обмене</translation>
    </message>
    <message>
        <source>This is usually one of the configuration&apos;s own checks; 1C&apos;s event log says more. Retry once the data or the base is corrected.</source>
        <translation>Обычно это одна из проверок самой конфигурации; подробнее — в журнале регистрации 1С. Повторите, когда исправят данные или базу.</translation>
    </message>
    <message>
        <source>This node does not send {type}</source>
        <translation>Этот узел не отправляет {type}</translation>
    </message>
    <message>
        <source>This node is not set to receive {type}</source>
        <translation>Этот узел не настроен на приём {type}</translation>
    </message>
    <message>
        <source>This node is not set to send {type}</source>
        <translation>Этот узел не настроен на отправку {type}</translation>
    </message>
    <message>
        <source>This node&apos;s name</source>
        <translation>Имя этого узла</translation>
    </message>
    <message>
        <source>This node&apos;s objects are in the record store, which cannot fall behind the inbox</source>
        <translation>Объекты этого узла лежат во встроенном хранилище, а оно не может отстать от входящих</translation>
    </message>
    <message>
        <source>This node&apos;s objects live in another local system, not in the record store</source>
        <translation>Объекты этого узла хранятся в другой локальной системе, а не во встроенном хранилище</translation>
    </message>
    <message>
        <source>This node, its threads, retries and handlers.</source>
        <translation>Этот узел, его потоки, повторы и обработчики.</translation>
    </message>
    <message>
        <source>This plan has no node yet. Create one in 1C for this exchange.</source>
        <translation>В этом плане ещё нет узлов. Создайте в 1С узел для этого обмена.</translation>
    </message>
    <message>
        <source>This takes a moment.</source>
        <translation>Это займёт несколько секунд.</translation>
    </message>
    <message>
        <source>This type has no natural key</source>
        <translation>У этого типа нет естественного ключа</translation>
    </message>
    <message>
        <source>This type is not paused</source>
        <translation>Этот тип не приостановлен</translation>
    </message>
    <message>
        <source>Those changes never came here. Give each reader a node of its own, then run a full load.</source>
        <translation>Эти изменения сюда не попали. Выделите каждому читателю свой узел и выполните начальную выгрузку.</translation>
    </message>
    <message>
        <source>Those sent since</source>
        <translation>Отправленные начиная с</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>Потоки</translation>
    </message>
    <message>
        <source>Throughput</source>
        <translation>Обработано</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>Время</translation>
    </message>
    <message>
        <source>Time zone of the base</source>
        <translation>Часовой пояс базы</translation>
    </message>
    <message>
        <source>To be tried again</source>
        <translation>Будет повторено</translation>
    </message>
    <message>
        <source>To replace its secret, add --new-secret.</source>
        <translation>Чтобы заменить его секрет, добавьте --new-secret.</translation>
    </message>
    <message>
        <source>To {channel}</source>
        <translation>В канал «{channel}»</translation>
    </message>
    <message>
        <source>Token path</source>
        <translation>Путь для токена</translation>
    </message>
    <message>
        <source>Too many failed logins; try again later</source>
        <translation>Слишком много неудачных входов; повторите позже</translation>
    </message>
    <message>
        <source>Topic</source>
        <translation>Топик</translation>
    </message>
    <message>
        <source>Topic to send to</source>
        <translation>Топик для отправки</translation>
    </message>
    <message>
        <source>Topics for single types</source>
        <translation>Топики для отдельных типов</translation>
    </message>
    <message>
        <source>Trial of message #{id}</source>
        <translation>Проба сообщения № {id}</translation>
    </message>
    <message>
        <source>Trial of message #{id} with {file}</source>
        <translation>Проба сообщения № {id} с {file}</translation>
    </message>
    <message>
        <source>Tried in order when the first finds none</source>
        <translation>Проверяются по порядку, если по первому ничего не найдено</translation>
    </message>
    <message>
        <source>Trouble that passes sooner is not worth a notice</source>
        <translation>О сбое, который прошёл быстрее, уведомлять не стоит</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>Попробовать снова</translation>
    </message>
    <message>
        <source>Try another handler file…</source>
        <translation>Другой файл обработчиков…</translation>
    </message>
    <message>
        <source>Try fewer words or a wider filter. Old finished messages are removed.</source>
        <translation>Уберите часть слов или расширьте отбор. Старые завершённые сообщения удаляются.</translation>
    </message>
    <message>
        <source>Try fewer words, or all groups.</source>
        <translation>Уберите часть слов или выберите все группы.</translation>
    </message>
    <message>
        <source>Try on the latest message…</source>
        <translation>Проба на последнем сообщении…</translation>
    </message>
    <message>
        <source>Try without applying…</source>
        <translation>Попробовать, не применяя…</translation>
    </message>
    <message>
        <source>Trying…</source>
        <translation>Идёт проба…</translation>
    </message>
    <message>
        <source>Turn on TLS, or sign in with SCRAM. On a network that you trust, you can instead turn on “Allow an unencrypted password” (allow_unencrypted_password).</source>
        <translation>Включите TLS или вход через SCRAM. В доверенной сети вместо этого можно включить «Разрешить пароль без шифрования» (allow_unencrypted_password).</translation>
    </message>
    <message>
        <source>Two homes with one name would take each other&apos;s messages. If this one takes the original&apos;s place, stop the original for good. If it is a test copy, give it channels and a local system of its own. Then confirm, on the Upkeep page or with “exchange-operator confirm”.</source>
        <translation>Две папки данных с одним именем забирали бы сообщения друг у друга. Если эта заменяет оригинал, остановите оригинал насовсем. Если это тестовая копия, настройте ей собственные каналы и локальную систему. Затем подтвердите на странице «Обслуживание» или командой «exchange-operator confirm».</translation>
    </message>
    <message>
        <source>Two nodes may share one name: rename one. Retry to apply the message all the same.</source>
        <translation>Возможно, у двух узлов одно имя: переименуйте один. Повторите, чтобы всё же применить сообщение.</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>Тип</translation>
    </message>
    <message>
        <source>Type = a text attribute in which a new object keeps its sender&apos;s id</source>
        <translation>Тип = строковый реквизит, в котором новый объект хранит идентификатор отправителя</translation>
    </message>
    <message>
        <source>Type = topic</source>
        <translation>Тип = топик</translation>
    </message>
    <message>
        <source>Type here</source>
        <translation>Тип здесь</translation>
    </message>
    <message>
        <source>Type of raw messages</source>
        <translation>Тип сообщений без конверта</translation>
    </message>
    <message>
        <source>Type there</source>
        <translation>Тип там</translation>
    </message>
    <message>
        <source>Type&apos;s name</source>
        <translation>Имя типа</translation>
    </message>
    <message>
        <source>Types</source>
        <translation>Типы</translation>
    </message>
    <message>
        <source>Types to send</source>
        <translation>Типы для отправки</translation>
    </message>
    <message>
        <source>Unit</source>
        <translation>Единица</translation>
    </message>
    <message>
        <source>Unknown call: type={type}, mode={mode}</source>
        <translation>Неизвестный вызов: type={type}, mode={mode}</translation>
    </message>
    <message>
        <source>Unless it is in the certificate&apos;s file</source>
        <translation>Если его нет в файле сертификата</translation>
    </message>
    <message>
        <source>Unlink</source>
        <translation>Удалить связь</translation>
    </message>
    <message>
        <source>Unlink {type} {id}?</source>
        <translation>Удалить связь {type} {id}?</translation>
    </message>
    <message>
        <source>Unlink…</source>
        <translation>Удалить связь…</translation>
    </message>
    <message>
        <source>Unlock or install a keyring, or put the secret into the environment variable {variable}.</source>
        <translation>Разблокируйте или установите хранилище паролей либо задайте секрет в переменной окружения {variable}.</translation>
    </message>
    <message>
        <source>Update the list</source>
        <translation>Обновить список</translation>
    </message>
    <message>
        <source>Upkeep</source>
        <translation>Обслуживание</translation>
    </message>
    <message>
        <source>Upload from 1C</source>
        <translation>Приём из 1С</translation>
    </message>
    <message>
        <source>Use an https:// address. On a network that you trust, you can instead enter {host} under “Allow plain HTTP to” (plain_http_host) in the settings.</source>
        <translation>Используйте адрес https://. В доверенной сети вместо этого можно указать {host} в настройке «Разрешить HTTP без шифрования для» (plain_http_host).</translation>
    </message>
    <message>
        <source>Use the node&apos;s name: up to {limit} characters, with no colon and no space at either end.</source>
        <translation>Используйте имя узла: до {limit} символов, без двоеточия и без пробелов по краям.</translation>
    </message>
    <message>
        <source>User</source>
        <translation>Пользователь</translation>
    </message>
    <message>
        <source>Version</source>
        <translation>Версия</translation>
    </message>
    <message>
        <source>Wait for a missing object, seconds</source>
        <translation>Ждать недостающий объект, секунд</translation>
    </message>
    <message>
        <source>Wait for a reply, seconds</source>
        <translation>Ждать ответа, секунд</translation>
    </message>
    <message>
        <source>Wait for all changes, seconds</source>
        <translation>Ждать всех изменений, секунд</translation>
    </message>
    <message>
        <source>Wait, take the export as it is, or drop it. Later exports go ahead meanwhile.</source>
        <translation>Подождите, примите выгрузку как есть или отбросьте её. Следующие выгрузки тем временем обрабатываются.</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>Ожидает</translation>
    </message>
    <message>
        <source>Waiting object</source>
        <translation>Ожидающий объект</translation>
    </message>
    <message>
        <source>Waits for 1C to say that the export is complete</source>
        <translation>Ждёт от 1С сообщения, что выгрузка завершена</translation>
    </message>
    <message>
        <source>Waits for {files}</source>
        <translation>Ждёт {files}</translation>
    </message>
    <message>
        <source>Waits for {type} {id}</source>
        <translation>Ожидается объект {type} {id}</translation>
    </message>
    <message>
        <source>Waits its turn behind an earlier message</source>
        <translation>Ждёт своей очереди за более ранним сообщением</translation>
    </message>
    <message>
        <source>Waits {seconds} s in case more files come</source>
        <translation>Ждёт {seconds} с на случай, если придут ещё файлы</translation>
    </message>
    <message>
        <source>Watched folder</source>
        <translation>Отслеживаемая папка</translation>
    </message>
    <message>
        <source>Welcome to Exchange Operator</source>
        <translation>Добро пожаловать в «Оператор обмена»</translation>
    </message>
    <message>
        <source>What 1C offers</source>
        <translation>Что предлагает 1С</translation>
    </message>
    <message>
        <source>What export {id} lacks is to be deactivated</source>
        <translation>То, чего нет в выгрузке {id}, решено снять с продажи</translation>
    </message>
    <message>
        <source>What export {id} lacks is to stay on sale</source>
        <translation>То, чего нет в выгрузке {id}, решено оставить в продаже</translation>
    </message>
    <message>
        <source>What is discarded is neither applied nor sent, and no longer holds back later messages. You can still find it and retry it.</source>
        <translation>Отброшенное не применяется, не отправляется и больше не задерживает следующие сообщения. Его по-прежнему можно найти и повторить.</translation>
    </message>
    <message>
        <source>What is wrong</source>
        <translation>Что не так</translation>
    </message>
    <message>
        <source>What to read from 1C</source>
        <translation>Что читать из 1С</translation>
    </message>
    <message>
        <source>What was edited</source>
        <translation>Что исправлено</translation>
    </message>
    <message>
        <source>What went wrong</source>
        <translation>Что случилось</translation>
    </message>
    <message>
        <source>What will happen</source>
        <translation>Что произойдёт</translation>
    </message>
    <message>
        <source>What you changed in this form is not saved.</source>
        <translation>Изменения в этой форме не сохранены.</translation>
    </message>
    <message>
        <source>Whatever was still unread in the old topic is gone.</source>
        <translation>Всё непрочитанное в прежнем топике пропало.</translation>
    </message>
    <message>
        <source>When messages fail, they appear here, grouped by what went wrong.</source>
        <translation>Сообщения с ошибкой появятся здесь, сгруппированные по причине.</translation>
    </message>
    <message>
        <source>Where catalogue exports from 1C come from.</source>
        <translation>Откуда поступают выгрузки каталога из 1С.</translation>
    </message>
    <message>
        <source>Where this node&apos;s objects live: they are read from it, and written to it.</source>
        <translation>Где хранятся объекты этого узла: оттуда они читаются и туда записываются.</translation>
    </message>
    <message>
        <source>Which local object is {name}?</source>
        <translation>Какой локальный объект соответствует {name}?</translation>
    </message>
    <message>
        <source>Which object is it?</source>
        <translation>Какой это объект?</translation>
    </message>
    <message>
        <source>With * at its end, all such topics are read, and each type is sent to its own</source>
        <translation>Если в конце *, читаются все такие топики, а каждый тип отправляется в свой</translation>
    </message>
    <message>
        <source>With a note it is a known problem: it stays in this list, but no longer colours the overview. An empty note undoes that.</source>
        <translation>С заметкой проблема считается известной: она остаётся в этом списке, но на странице «Обзор» не считается сбоем. Чтобы отменить это, очистите заметку.</translation>
    </message>
    <message>
        <source>With none ticked, every published type is sent.</source>
        <translation>Если ничего не отмечено, отправляются все опубликованные типы.</translation>
    </message>
    <message>
        <source>With one cause</source>
        <translation>С одной причиной</translation>
    </message>
    <message>
        <source>Without one, only equal GUIDs match. Set it under Types in the settings.</source>
        <translation>Без него совпадают только одинаковые GUID. Задайте его в настройках, в разделе «Типы».</translation>
    </message>
    <message>
        <source>Work goes on by itself after the pause.</source>
        <translation>После паузы обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Work goes on by itself once that is over. If it lasts, show this to whoever runs Kafka.</source>
        <translation>Обмен продолжится автоматически, когда это пройдёт. Если затянется, покажите это администратору Kafka.</translation>
    </message>
    <message>
        <source>Work goes on by itself when it is back.</source>
        <translation>Обмен продолжится автоматически, когда он снова заработает.</translation>
    </message>
    <message>
        <source>Work goes on by itself. If this keeps happening, have the network and the server checked.</source>
        <translation>Обмен продолжится автоматически. Если это повторяется, попросите проверить сеть и сервер.</translation>
    </message>
    <message>
        <source>Work on a message takes too long</source>
        <translation>Обработка сообщения затянулась</translation>
    </message>
    <message>
        <source>Work that has begun is being finished.</source>
        <translation>Завершается начатая работа.</translation>
    </message>
    <message>
        <source>Worker</source>
        <translation>Исполнитель</translation>
    </message>
    <message>
        <source>Workers</source>
        <translation>Исполнители</translation>
    </message>
    <message>
        <source>Working</source>
        <translation>Работает</translation>
    </message>
    <message>
        <source>Would be created</source>
        <translation>Будет создан</translation>
    </message>
    <message>
        <source>Write in exchange mode</source>
        <translation>Записывать в режиме обмена данными</translation>
    </message>
    <message>
        <source>Write it as mailtos://user:password@example.com for e-mail, tgram://token/chat for Telegram, or jsons://example.com/path for a webhook.</source>
        <translation>Запишите его так: mailtos://user:password@example.com для почты, tgram://token/chat для Telegram или jsons://example.com/path для вебхука.</translation>
    </message>
    <message>
        <source>Wrong user name or password</source>
        <translation>Неверное имя пользователя или пароль</translation>
    </message>
    <message>
        <source>a topic in {0} may hold Latin letters, digits and . _ -</source>
        <translation>в поле {0} топик может содержать латинские буквы, цифры и . _ -</translation>
    </message>
    <message>
        <source>by “Run now”</source>
        <translation>вручную</translation>
    </message>
    <message>
        <source>continuously</source>
        <translation>непрерывно</translation>
    </message>
    <message>
        <source>every {span}</source>
        <translation>каждые {span}</translation>
    </message>
    <message>
        <source>host:port, several with commas between them</source>
        <translation>сервер:порт; несколько — через запятую</translation>
    </message>
    <message>
        <source>https://server/base/odata/standard.odata/</source>
        <translation>https://сервер/база/odata/standard.odata/</translation>
    </message>
    <message>
        <source>in {span}</source>
        <translation>через {span}</translation>
    </message>
    <message>
        <source>just now</source>
        <translation>только что</translation>
    </message>
    <message>
        <source>overdue</source>
        <translation>затянулось</translation>
    </message>
    <message>
        <source>postgresql://user@host/database, or sqlite:///file</source>
        <translation>postgresql://пользователь@сервер/база или sqlite:///файл</translation>
    </message>
    <message>
        <source>searching: {share}%</source>
        <translation>поиск: {share}%</translation>
    </message>
    <message>
        <source>sqlite:///file, or postgresql://user@host/database</source>
        <translation>sqlite:///файл или postgresql://пользователь@сервер/база</translation>
    </message>
    <message>
        <source>two {0} have names so alike that they would share a secret</source>
        <translation>в разделе {0} два имени так похожи, что у них был бы общий секрет</translation>
    </message>
    <message>
        <source>two {0} have one {1}</source>
        <translation>в разделе {0} у двух записей совпадает {1}</translation>
    </message>
    <message>
        <source>{0} and {1} are set together or not at all</source>
        <translation>поля {0} и {1} заполняются только вместе</translation>
    </message>
    <message>
        <source>{0} cannot be a channel&apos;s name</source>
        <translation>{0} не может быть именем канала</translation>
    </message>
    <message>
        <source>{0} gives two fields one name</source>
        <translation>в поле {0} двум полям дано одно имя</translation>
    </message>
    <message>
        <source>{0} holds a password: save that as a secret instead</source>
        <translation>в поле {0} есть пароль: сохраните его как секрет</translation>
    </message>
    <message>
        <source>{0} is for PostgreSQL only</source>
        <translation>поле {0} — только для PostgreSQL</translation>
    </message>
    <message>
        <source>{0} is in both {1} and {2}</source>
        <translation>{0} указано и в {1}, и в {2}</translation>
    </message>
    <message>
        <source>{0} is needed with reference = &quot;fixed&quot;</source>
        <translation>для замены ссылок постоянным идентификатором заполните поле {0}</translation>
    </message>
    <message>
        <source>{0} is not a name such as Europe/Moscow</source>
        <translation>в поле {0} нужно имя вида Europe/Moscow</translation>
    </message>
    <message>
        <source>{0} is open to the network, which needs a {1}</source>
        <translation>адрес в поле {0} открыт для сети, а для этого нужен {1}</translation>
    </message>
    <message>
        <source>{0} may hold Latin letters, digits, . _ - and a final *</source>
        <translation>поле {0} может содержать латинские буквы, цифры, . _ - и * в конце</translation>
    </message>
    <message>
        <source>{0} must be host:port, or several with commas between them</source>
        <translation>в поле {0} нужно указать сервер:порт или несколько через запятую</translation>
    </message>
    <message>
        <source>{0} must start with {1}</source>
        <translation>поле {0} должно начинаться с {1}</translation>
    </message>
    <message>
        <source>{0} needs a name once there is a channel</source>
        <translation>если есть канал, поле {0} должно быть заполнено</translation>
    </message>
    <message>
        <source>{0} needs a server&apos;s name, and a port from 1 to 65535 or none</source>
        <translation>в поле {0} нужно имя сервера; порт, если он указан, — от 1 до 65535</translation>
    </message>
    <message>
        <source>{0} needs {1}</source>
        <translation>для поля {0} нужно включить {1}</translation>
    </message>
    <message>
        <source>{0} puts two fields into one column</source>
        <translation>в поле {0} два поля попадают в один столбец</translation>
    </message>
    <message>
        <source>{0} uses the table {1} twice</source>
        <translation>в поле {0} таблица {1} указана дважды</translation>
    </message>
    <message>
        <source>{address} answers at {path}, but not as a hub does</source>
        <translation>{address} отвечает по пути {path}, но не так, как хаб</translation>
    </message>
    <message>
        <source>{address} answers with a web page instead of data: {reason}</source>
        <translation>{address} отвечает веб-страницей вместо данных: {reason}</translation>
    </message>
    <message>
        <source>{address} asks to wait: {reason}</source>
        <translation>{address} просит подождать: {reason}</translation>
    </message>
    <message>
        <source>{address} did not answer within {seconds} seconds</source>
        <translation>Сервер {address} не ответил за {seconds} с</translation>
    </message>
    <message>
        <source>{address} does not accept the name or the secret</source>
        <translation>Сервер {address} не принимает имя пользователя или пароль</translation>
    </message>
    <message>
        <source>{address} does not allow this: {reason}</source>
        <translation>Сервер {address} отказывает в доступе: {reason}</translation>
    </message>
    <message>
        <source>{address} failed (HTTP {status}): {reason}</source>
        <translation>Ошибка сервера {address} (HTTP {status}): {reason}</translation>
    </message>
    <message>
        <source>{address} has nothing at {path} (HTTP {status})</source>
        <translation>На сервере {address} нет пути {path} (HTTP {status})</translation>
    </message>
    <message>
        <source>{address} is out of service (HTTP {status})</source>
        <translation>Сервер {address} не работает (HTTP {status})</translation>
    </message>
    <message>
        <source>{address} redirects to {target}</source>
        <translation>{address} перенаправляет на {target}</translation>
    </message>
    <message>
        <source>{address} refused it (HTTP {status}): {reason}</source>
        <translation>Сервер {address} отклонил запрос (HTTP {status}): {reason}</translation>
    </message>
    <message>
        <source>{column} is empty</source>
        <translation>Столбец {column} пуст</translation>
    </message>
    <message>
        <source>{column} is longer than {limit} characters</source>
        <translation>Значение {column} длиннее {limit} символов</translation>
    </message>
    <message>
        <source>{column} is {value}: the spreadsheet has rounded this id</source>
        <translation>В столбце {column} стоит {value}: табличный редактор округлил этот идентификатор</translation>
    </message>
    <message>
        <source>{count} already there</source>
        <translation>уже было: {count}</translation>
    </message>
    <message>
        <source>{count} corrected</source>
        <translation>исправлено: {count}</translation>
    </message>
    <message>
        <source>{days} d {hours} h</source>
        <translation>{days} дн. {hours} ч</translation>
    </message>
    <message>
        <source>{done} of {total}</source>
        <translation>{done} из {total}</translation>
    </message>
    <message>
        <source>{field} is {value}, which the column “{column}” ({declared}) of “{table}” cannot hold</source>
        <translation>Значение {value} поля {field} нельзя записать в столбец «{column}» ({declared}) таблицы «{table}»</translation>
    </message>
    <message>
        <source>{field} is {value}, which the column “{column}” ({declared}) of “{table}” would round or cut</source>
        <translation>Значение {value} поля {field} было бы округлено или обрезано в столбце «{column}» ({declared}) таблицы «{table}»</translation>
    </message>
    <message>
        <source>{field} refers to {target}, but the column “{column}” of “{table}” is not set for that type</source>
        <translation>{field} ссылается на {target}, но столбец «{column}» таблицы «{table}» не настроен на этот тип</translation>
    </message>
    <message>
        <source>{file} cannot be read: {reason}</source>
        <translation>Не удаётся прочитать {file}: {reason}</translation>
    </message>
    <message>
        <source>{file} cannot be unpacked: {reason}</source>
        <translation>Не удаётся распаковать {file}: {reason}</translation>
    </message>
    <message>
        <source>{file} cannot be written: {reason}</source>
        <translation>Не удаётся записать {file}: {reason}</translation>
    </message>
    <message>
        <source>{file} declares a document type, which CommerceML never does</source>
        <translation>В {file} объявлен тип документа, чего в CommerceML не бывает</translation>
    </message>
    <message>
        <source>{file} defines neither before_partition nor after_partition</source>
        <translation>В {file} нет ни before_partition, ни after_partition</translation>
    </message>
    <message>
        <source>{file} had not come whole when 1C began anew, and was dropped</source>
        <translation>Файл {file} не пришёл целиком, когда 1С начала заново, и отброшен</translation>
    </message>
    <message>
        <source>{file} has no header row with the columns {columns}</source>
        <translation>В {file} нет строки заголовка со столбцами {columns}</translation>
    </message>
    <message>
        <source>{file} holds a record larger than {limit} MB</source>
        <translation>В {file} есть запись больше {limit} МБ</translation>
    </message>
    <message>
        <source>{file} is larger than {limit} MB</source>
        <translation>Файл {file} больше {limit} МБ</translation>
    </message>
    <message>
        <source>{file} is no CommerceML file</source>
        <translation>{file} — не файл CommerceML</translation>
    </message>
    <message>
        <source>{file} is not a backup of a home, or is damaged</source>
        <translation>{file} — не резервная копия папки данных, или файл повреждён</translation>
    </message>
    <message>
        <source>{file} is past the limit of {limit} MB for files that come together</source>
        <translation>С {file} превышен предел в {limit} МБ для файлов, приходящих вместе</translation>
    </message>
    <message>
        <source>{file} is past the limit of {limit} files that come together</source>
        <translation>С {file} превышен предел числа файлов, приходящих вместе ({limit})</translation>
    </message>
    <message>
        <source>{file} is there already, and is not an earlier backup</source>
        <translation>Файл {file} уже существует, и это не прежняя резервная копия</translation>
    </message>
    <message>
        <source>{file} was not uploaded</source>
        <translation>Файл {file} не был передан</translation>
    </message>
    <message>
        <source>{file} was written by a newer version of Exchange Operator</source>
        <translation>Файл {file} записан более новой версией «Оператора обмена»</translation>
    </message>
    <message>
        <source>{file}, line {line}: the XML is broken: {reason}</source>
        <translation>{file}, строка {line}: XML повреждён: {reason}</translation>
    </message>
    <message>
        <source>{file}, line {line}: {reason}</source>
        <translation>{file}, строка {line}: {reason}</translation>
    </message>
    <message>
        <source>{hours} h {minutes} min</source>
        <translation>{hours} ч {minutes} мин</translation>
    </message>
    <message>
        <source>{minutes} min</source>
        <translation>{minutes} мин</translation>
    </message>
    <message>
        <source>{name}, which another of the sender&apos;s objects also matches</source>
        <translation>{name}, с которым совпадает и другой объект отправителя</translation>
    </message>
    <message>
        <source>{node}: a test notice</source>
        <translation>{node}: пробное уведомление</translation>
    </message>
    <message>
        <source>{node}: the exchange needs attention</source>
        <translation>{node}: обмен требует внимания</translation>
    </message>
    <message>
        <source>{node}: the trouble is over</source>
        <translation>{node}: сбой устранён</translation>
    </message>
    <message numerus="yes">
        <source>{n} are known problems</source>
        <translation>
            <numerusform>{n} — известная проблема</numerusform>
            <numerusform>{n} — известные проблемы</numerusform>
            <numerusform>{n} — известные проблемы</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} catalogue exports failed</source>
        <translation>
            <numerusform>{n} выгрузка каталога с ошибкой</numerusform>
            <numerusform>{n} выгрузки каталога с ошибкой</numerusform>
            <numerusform>{n} выгрузок каталога с ошибкой</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} causes</source>
        <translation>
            <numerusform>{n} причина</numerusform>
            <numerusform>{n} причины</numerusform>
            <numerusform>{n} причин</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} earlier messages are left out</source>
        <translation>
            <numerusform>Не показано {n} более раннее сообщение</numerusform>
            <numerusform>Не показаны {n} более ранних сообщения</numerusform>
            <numerusform>Не показано {n} более ранних сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} failed messages</source>
        <translation>
            <numerusform>{n} сообщение с ошибкой</numerusform>
            <numerusform>{n} сообщения с ошибкой</numerusform>
            <numerusform>{n} сообщений с ошибкой</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} failed messages are known problems, with notes on them.</source>
        <translation>
            <numerusform>{n} сообщение с ошибкой — известная проблема, с заметкой.</numerusform>
            <numerusform>{n} сообщения с ошибкой — известные проблемы, с заметками.</numerusform>
            <numerusform>{n} сообщений с ошибкой — известные проблемы, с заметками.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} later messages</source>
        <translation>
            <numerusform>{n} следующее сообщение</numerusform>
            <numerusform>{n} следующих сообщения</numerusform>
            <numerusform>{n} следующих сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} lines of {file} need correcting.</source>
        <translation>
            <numerusform>В {file} нужно исправить {n} строку.</numerusform>
            <numerusform>В {file} нужно исправить {n} строки.</numerusform>
            <numerusform>В {file} нужно исправить {n} строк.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} links added</source>
        <translation>
            <numerusform>Добавлена {n} связь</numerusform>
            <numerusform>Добавлены {n} связи</numerusform>
            <numerusform>Добавлено {n} связей</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} links in all</source>
        <translation>
            <numerusform>Всего {n} связь</numerusform>
            <numerusform>Всего {n} связи</numerusform>
            <numerusform>Всего {n} связей</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} links saved</source>
        <translation>
            <numerusform>Сохранена {n} связь</numerusform>
            <numerusform>Сохранены {n} связи</numerusform>
            <numerusform>Сохранено {n} связей</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages</source>
        <translation>
            <numerusform>{n} сообщение</numerusform>
            <numerusform>{n} сообщения</numerusform>
            <numerusform>{n} сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages are still to be read</source>
        <translation>
            <numerusform>Осталось прочитать {n} сообщение</numerusform>
            <numerusform>Осталось прочитать {n} сообщения</numerusform>
            <numerusform>Осталось прочитать {n} сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages chosen</source>
        <translation>
            <numerusform>Выбрано {n} сообщение</numerusform>
            <numerusform>Выбрано {n} сообщения</numerusform>
            <numerusform>Выбрано {n} сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages discarded</source>
        <translation>
            <numerusform>Отброшено {n} сообщение</numerusform>
            <numerusform>Отброшено {n} сообщения</numerusform>
            <numerusform>Отброшено {n} сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages go on</source>
        <translation>
            <numerusform>Продолжена обработка {n} сообщения</numerusform>
            <numerusform>Продолжена обработка {n} сообщений</numerusform>
            <numerusform>Продолжена обработка {n} сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages retried</source>
        <translation>
            <numerusform>Повторено {n} сообщение</numerusform>
            <numerusform>Повторено {n} сообщения</numerusform>
            <numerusform>Повторено {n} сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages saved</source>
        <translation>
            <numerusform>Сохранено {n} сообщение</numerusform>
            <numerusform>Сохранено {n} сообщения</numerusform>
            <numerusform>Сохранено {n} сообщений</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} more objects would be sent.</source>
        <translation>
            <numerusform>Был бы отправлен ещё {n} объект.</numerusform>
            <numerusform>Было бы отправлено ещё {n} объекта.</numerusform>
            <numerusform>Было бы отправлено ещё {n} объектов.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} objects are sent again</source>
        <translation>
            <numerusform>{n} объект отправляется снова</numerusform>
            <numerusform>{n} объекта отправляются снова</numerusform>
            <numerusform>{n} объектов отправляются снова</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} objects linked</source>
        <translation>
            <numerusform>Связан {n} объект</numerusform>
            <numerusform>Связано {n} объекта</numerusform>
            <numerusform>Связано {n} объектов</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} objects would be written</source>
        <translation>
            <numerusform>Был бы записан {n} объект</numerusform>
            <numerusform>Было бы записано {n} объекта</numerusform>
            <numerusform>Было бы записано {n} объектов</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} products</source>
        <translation>
            <numerusform>{n} товар</numerusform>
            <numerusform>{n} товара</numerusform>
            <numerusform>{n} товаров</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} records exported</source>
        <translation>
            <numerusform>Экспортирована {n} запись</numerusform>
            <numerusform>Экспортированы {n} записи</numerusform>
            <numerusform>Экспортировано {n} записей</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} records imported</source>
        <translation>
            <numerusform>Импортирована {n} запись</numerusform>
            <numerusform>Импортированы {n} записи</numerusform>
            <numerusform>Импортировано {n} записей</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} remarks saved</source>
        <translation>
            <numerusform>Сохранено {n} замечание</numerusform>
            <numerusform>Сохранено {n} замечания</numerusform>
            <numerusform>Сохранено {n} замечаний</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} things need your attention</source>
        <translation>
            <numerusform>{n} проблема требует вашего внимания</numerusform>
            <numerusform>{n} проблемы требуют вашего внимания</numerusform>
            <numerusform>{n} проблем требуют вашего внимания</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} types are sent</source>
        <translation>
            <numerusform>Отправляется {n} тип</numerusform>
            <numerusform>Отправляются {n} типа</numerusform>
            <numerusform>Отправляется {n} типов</numerusform>
        </translation>
    </message>
    <message>
        <source>{object} would be deleted</source>
        <translation>Объект {object} был бы удалён</translation>
    </message>
    <message>
        <source>{object} would be updated</source>
        <translation>Объект {object} был бы обновлён</translation>
    </message>
    <message>
        <source>{seconds} s</source>
        <translation>{seconds} с</translation>
    </message>
    <message>
        <source>{span} ago</source>
        <translation>{span} назад</translation>
    </message>
    <message>
        <source>{topic}, partition {n}</source>
        <translation>{topic}, раздел {n}</translation>
    </message>
    <message>
        <source>{type} has no field {field} in 1C</source>
        <translation>У {type} в 1С нет поля {field}</translation>
    </message>
    <message>
        <source>{type} is not paused</source>
        <translation>Тип {type} не приостановлен</translation>
    </message>
    <message>
        <source>{type} was paused</source>
        <translation>Тип {type} приостановлен</translation>
    </message>
    <message>
        <source>{type} was refused: {reason}</source>
        <translation>Отказ в приёме {type}: {reason}</translation>
    </message>
    <message>
        <source>{type} was resumed</source>
        <translation>Тип {type} возобновлён</translation>
    </message>
    <message>
        <source>{type} {id} has no deletion mark, and nothing is ever destroyed in 1C</source>
        <translation>У {type} {id} нет пометки удаления, а непосредственно в 1С ничего не удаляется</translation>
    </message>
    <message>
        <source>{type} {id} is no longer in 1C</source>
        <translation>{type} {id} больше нет в 1С</translation>
    </message>
    <message>
        <source>{type} {id} is not known here, and is not exchanged</source>
        <translation>Объект {type} {id} здесь неизвестен и в обмене не участвует</translation>
    </message>
    <message>
        <source>{type} {id} is sent again</source>
        <translation>Объект {type} {id} отправляется снова</translation>
    </message>
    <message>
        <source>{type} {id} matches several objects here: {matches}</source>
        <translation>{type} {id} совпадает здесь с несколькими объектами: {matches}</translation>
    </message>
    <message>
        <source>{type} {id} never came</source>
        <translation>Объект {type} {id} так и не пришёл</translation>
    </message>
    <message>
        <source>{type} {id} of {node} is already linked to {local}</source>
        <translation>Объект {type} {id} узла {node} уже связан с {local}</translation>
    </message>
    <message>
        <source>{type} {id} of {node} is linked to another object in line {line}</source>
        <translation>Объект {type} {id} узла {node} связан с другим объектом в строке {line}</translation>
    </message>
    <message>
        <source>{type} {id} of {node} is not in the ID map</source>
        <translation>Объекта {type} {id} узла {node} нет в таблице соответствий</translation>
    </message>
    <message>
        <source>{type} {id} of {node} was linked to {local}</source>
        <translation>Объект {type} {id} узла {node} связан с {local}</translation>
    </message>
    <message>
        <source>{type} {id} of {node} was unlinked from {local}</source>
        <translation>Удалена связь объекта {type} {id} узла {node} с {local}</translation>
    </message>
    <message>
        <source>{type} {id} was registered as changed, but the local system has no such object</source>
        <translation>Объект {type} {id} зарегистрирован как изменённый, но в локальной системе его нет</translation>
    </message>
    <message>
        <source>{working} of {all} working</source>
        <translation>На связи {working} из {all}</translation>
    </message>
    <message>
        <source>×{count} since {time}</source>
        <translation>×{count} с {time}</translation>
    </message>
    <message>
        <source>“Apply again” is for a 1C base or a SQL database that was restored from its own backup.</source>
        <translation>«Применить снова» нужно для базы 1С или SQL, восстановленной из собственной резервной копии.</translation>
    </message>
    <message>
        <source>“{name}” cannot be a client&apos;s name</source>
        <translation>«{name}» не может быть именем клиента</translation>
    </message>
    <message>
        <source>“{name}” cannot be the name of an export&apos;s file</source>
        <translation>«{name}» не может быть именем файла выгрузки</translation>
    </message>
    <message>
        <source>“{name}” is listed twice</source>
        <translation>«{name}» указано дважды</translation>
    </message>
    <message>
        <source>“{name}” is not a channel&apos;s name, nor one of: {reserved}</source>
        <translation>«{name}» — не имя канала и не одно из: {reserved}</translation>
    </message>
    <message>
        <source>“{name}” runs now</source>
        <translation>Канал «{name}» запущен</translation>
    </message>
    <message>
        <source>“{name}” works again</source>
        <translation>Работа восстановлена: {name}</translation>
    </message>
    <message>
        <source>“{node}” is this node&apos;s own name; a link needs the other node&apos;s</source>
        <translation>«{node}» — имя самого этого узла; для связи нужно имя другого узла</translation>
    </message>
    <message>
        <source>“{text}”</source>
        <translation>«{text}»</translation>
    </message>
    <message>
        <source>“{topic}” was deleted and created again: partition {partition} is read from its beginning</source>
        <translation>Топик «{topic}» удалён и создан заново: раздел {partition} читается с начала</translation>
    </message>
    <message>
        <source>“{topic}”, partition {partition} has offsets from {first} to {end}, not {offset}</source>
        <translation>«{topic}», раздел {partition}: смещения идут от {first} до {end}, а {offset} среди них нет</translation>
    </message>
    <message>
        <source>“{topic}”, partition {partition}: Kafka deleted messages before they were read. Offsets skipped: {count}</source>
        <translation>«{topic}», раздел {partition}: Kafka удалила сообщения до их прочтения. Пропущено смещений: {count}</translation>
    </message>
    <message>
        <source>“{topic}”, partition {partition}: read again from offset {target} to {position}</source>
        <translation>«{topic}», раздел {partition}: перечитать со смещения {target} до {position}</translation>
    </message>
    <message>
        <source>“{topic}”, partition {partition}: read and apply again from offset {target} to {position}</source>
        <translation>«{topic}», раздел {partition}: перечитать и применить снова со смещения {target} до {position}</translation>
    </message>
    <message>
        <source>“{topic}”, partition {partition}: skip ahead from offset {position} to {target}</source>
        <translation>«{topic}», раздел {partition}: пропустить со смещения {position} до {target}</translation>
    </message>
    <message>
        <source>“{topic}”, partition {partition}: the message at offset {offset} was taken without its headers, because a header&apos;s name is not text</source>
        <translation>«{topic}», раздел {partition}: сообщение со смещением {offset} принято без заголовков, потому что имя заголовка — не текст</translation>
    </message>
    <message>
        <source>“{topic}”, partition {partition}: the position was past the end. Offsets moved back: {count}</source>
        <translation>«{topic}», раздел {partition}: позиция была за концом раздела. Сдвиг назад, смещений: {count}</translation>
    </message>
    <message>
        <source>“{value}” is no date; the time of arrival stands for it</source>
        <translation>«{value}» — не дата; вместо неё взято время получения</translation>
    </message>
    <message>
        <source>“{value}” is no price; the old one stays</source>
        <translation>«{value}» — не цена; остаётся прежняя</translation>
    </message>
    <message>
        <source>“{value}” is no quantity; the old stock stays</source>
        <translation>«{value}» — не количество; остаётся прежний остаток</translation>
    </message>
    <message>
        <source>If the local system was restored, and lacks what was applied to it since.</source>
        <translation>Если локальная система восстановлена из копии и в ней нет того, что применялось позже.</translation>
    </message>
    <message>
        <source>A change is sent once a trigger, or the application, adds it to the change table.</source>
        <translation>Изменение отправляется, когда триггер или приложение добавит его в таблицу изменений.</translation>
    </message>
    <message>
        <source>Change the mapping</source>
        <translation>Изменить преобразование</translation>
    </message>
    <message>
        <source>Choose a lost or overwritten version to compare it or take it.</source>
        <translation>Выберите отклонённую или перезаписанную версию, чтобы сравнить или принять её.</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>Содержит</translation>
    </message>
    <message>
        <source>Find a name, an id, a type or a node</source>
        <translation>Наименование, идентификатор, тип или узел</translation>
    </message>
    <message>
        <source>Have the database&apos;s owner run this, and again after a table is added here.</source>
        <translation>Попросите владельца базы выполнить это сейчас и каждый раз после добавления здесь таблицы.</translation>
    </message>
    <message>
        <source>If this node or another was restored, and changes went missing.</source>
        <translation>Если этот или другой узел восстановлен из копии и часть изменений пропала.</translation>
    </message>
    <message>
        <source>Make a new node in {folder}?</source>
        <translation>Создать новый узел в {folder}?</translation>
    </message>
    <message>
        <source>Nodes exchange envelopes; other programs write raw</source>
        <translation>Узлы обмениваются конвертами; другие программы пишут без конверта</translation>
    </message>
    <message>
        <source>Nothing in this export was applied. Have 1C send it again.</source>
        <translation>Из этой выгрузки ничего не применено. Повторите её из 1С.</translation>
    </message>
    <message>
        <source>Save the mapping</source>
        <translation>Сохранить преобразование</translation>
    </message>
    <message>
        <source>Sending the database&apos;s changes</source>
        <translation>Отправка изменений из базы данных</translation>
    </message>
    <message>
        <source>Show the SQL…</source>
        <translation>Показать SQL…</translation>
    </message>
    <message>
        <source>The change table and its triggers</source>
        <translation>Таблица изменений и её триггеры</translation>
    </message>
    <message>
        <source>The handler “{name}” ran.</source>
        <translation>Выполнен обработчик «{name}».</translation>
    </message>
    <message>
        <source>The mapping of {type} is saved</source>
        <translation>Преобразование {type} сохранено</translation>
    </message>
    <message>
        <source>The oldest message has waited {span}</source>
        <translation>Самое давнее сообщение ждёт {span}</translation>
    </message>
    <message>
        <source>There is no node in this folder yet. It will be closed to other users.</source>
        <translation>В этой папке ещё нет узла. Она будет закрыта для других пользователей.</translation>
    </message>
    <message>
        <source>now</source>
        <translation>сейчас</translation>
    </message>
    <message>
        <source>About Exchange Operator</source>
        <translation>О программе</translation>
    </message>
    <message>
        <source>Add a note…</source>
        <translation>Добавить заметку…</translation>
    </message>
    <message>
        <source>Awaits a decision</source>
        <translation>Ждёт решения</translation>
    </message>
    <message>
        <source>In the file, see “{key}”.</source>
        <translation>В файле: «{key}»</translation>
    </message>
    <message>
        <source>Say whether it is in 1C</source>
        <translation>Указать, есть ли он в 1С</translation>
    </message>
    <message>
        <source>The settings were not changed</source>
        <translation>Настройки не изменены</translation>
    </message>
    <message>
        <source>If the home was restored, its backup may have lacked this file. Have 1C send it again.</source>
        <translation>Если папку данных восстанавливали, в резервной копии могло не быть этого файла. Повторите выгрузку из 1С.</translation>
    </message>
    <message>
        <source>Started outside this window</source>
        <translation>Запущен не из этого окна</translation>
    </message>
    <message numerus="yes">
        <source>{n} bytes</source>
        <translation>
            <numerusform>{n} байт</numerusform>
            <numerusform>{n} байта</numerusform>
            <numerusform>{n} байт</numerusform>
        </translation>
    </message>
    <message>
        <source>Choose one with --node.</source>
        <translation>Укажите один из них параметром --node.</translation>
    </message>
    <message>
        <source>Systems</source>
        <translation>Системы</translation>
    </message>
    <message>
        <source>There is no node “{node}”, only: {nodes}</source>
        <translation>Узла «{node}» нет. Есть узлы: {nodes}</translation>
    </message>
    <message>
        <source>This home has several nodes: {nodes}</source>
        <translation>В этой папке данных несколько узлов: {nodes}</translation>
    </message>
    <message>
        <source>two {0} have one name</source>
        <translation>в разделе {0} два одинаковых имени</translation>
    </message>
    <message>
        <source>{0} cannot be a node&apos;s name</source>
        <translation>{0} не может быть именем узла</translation>
    </message>
    <message>
        <source>{0} needs a name once there are other nodes</source>
        <translation>{0}: укажите имя, раз есть другие узлы</translation>
    </message>
    <message>
        <source>Check the clock of the computer where 1C runs.</source>
        <translation>Проверьте часы на компьютере, где работает 1С.</translation>
    </message>
    <message>
        <source>Install the newer version. The storefront was left as it was.</source>
        <translation>Установите новую версию. Витрина не изменена.</translation>
    </message>
    <message>
        <source>It is not queued again unless it changes, and is removed once that is possible.</source>
        <translation>Повторно он будет принят, только если изменится, и будет удалён при первой возможности.</translation>
    </message>
    <message>
        <source>Put the folder back, or have 1C send a full export with pictures.</source>
        <translation>Верните папку на место или выполните в 1С полную выгрузку с картинками.</translation>
    </message>
    <message>
        <source>The file is dated {date}, in the future; the order of arrival stands for its date</source>
        <translation>Файл датирован будущим числом ({date}); он учтён в порядке поступления</translation>
    </message>
    <message>
        <source>The offer has several prices of type {type}; the last one counts</source>
        <translation>У предложения несколько цен типа {type}; принята последняя</translation>
    </message>
    <message>
        <source>The offer has several quantities for warehouse “{warehouse}”; the last one counts</source>
        <translation>У предложения несколько остатков по складу «{warehouse}»; принят последний</translation>
    </message>
    <message>
        <source>The process that reads this export ended abruptly {count} times in a row</source>
        <translation>Процесс чтения этой выгрузки аварийно завершился несколько раз подряд: {count}</translation>
    </message>
    <message>
        <source>The storefront answers</source>
        <translation>Витрина отвечает</translation>
    </message>
    <message>
        <source>The storefront lacks exports that were applied to it, and their files are no longer kept</source>
        <translation>В витрине нет данных из применённых ранее выгрузок, а их файлы уже не хранятся</translation>
    </message>
    <message>
        <source>The storefront was found empty or behind. Exports queued to be applied again: {count}</source>
        <translation>Витрина оказалась пустой или устаревшей. Выгрузок поставлено на повторное применение: {count}</translation>
    </message>
    <message>
        <source>The storefront was left as it was. Check the computer&apos;s free memory, then retry.</source>
        <translation>Витрина не изменена. Проверьте, хватает ли компьютеру памяти, и повторите.</translation>
    </message>
    <message>
        <source>The storefront was written by a newer version of Exchange Operator</source>
        <translation>Витрина записана более новой версией «Оператора обмена»</translation>
    </message>
    <message>
        <source>The storefront&apos;s pictures are not in {folder}</source>
        <translation>В папке {folder} нет картинок витрины</translation>
    </message>
    <message>
        <source>The upload from 1C is set up</source>
        <translation>Приём выгрузок из 1С настроен</translation>
    </message>
    <message>
        <source>The watched folder can be read</source>
        <translation>Отслеживаемая папка доступна</translation>
    </message>
    <message>
        <source>{file} holds a record of more than {limit} elements</source>
        <translation>В файле {file} есть запись, в которой больше {limit} элементов</translation>
    </message>
    <message>
        <source>{file} holds more than {limit} catalogues and packages of offers</source>
        <translation>В файле {file} больше {limit} каталогов и пакетов предложений</translation>
    </message>
    <message>
        <source>{file} was queued, but cannot be removed from the watched folder: {reason}</source>
        <translation>Файл {file} поставлен в очередь, но не удаляется из отслеживаемой папки: {reason}</translation>
    </message>
    <message>
        <source>“{name}” is not a valid file name; the picture was stored under another</source>
        <translation>«{name}» — недопустимое имя файла; картинка сохранена под другим</translation>
    </message>
    <message>
        <source>Give a type&apos;s name, or a pattern with * or ?, such as Catalog.*</source>
        <translation>Укажите имя типа или шаблон со знаками * и ?, например Catalog.*</translation>
    </message>
    <message>
        <source>Show the details to whoever runs the server. Work goes on by itself afterwards.</source>
        <translation>Покажите подробности администратору сервера. После исправления обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>The hub {address} will not take messages from the node “{node}” under the client “{client}”</source>
        <translation>Хаб {address} не примет сообщения узла «{node}» от клиента «{client}»</translation>
    </message>
    <message>
        <source>The node and its client must have the same name. Add the client “{node}” to the hub, and enter that name and its secret here.</source>
        <translation>Имена узла и его клиента должны совпадать. Добавьте на хабе клиента «{node}» и укажите здесь это имя и его секрет.</translation>
    </message>
    <message>
        <source>{address} answers at {path}, but gives no token</source>
        <translation>{address} отвечает по пути {path}, но токена в ответе нет</translation>
    </message>
    <message>
        <source>{address} fails to give a token at {path} (HTTP {status}): {reason}</source>
        <translation>{address} не выдаёт токен по пути {path} (HTTP {status}): {reason}</translation>
    </message>
    <message>
        <source>“{pattern}” is neither a type nor a pattern</source>
        <translation>«{pattern}» — не имя типа и не шаблон</translation>
    </message>
    <message>
        <source>there is no setting {0}</source>
        <translation>Настройки {0} не существует</translation>
    </message>
    <message>
        <source>there is no setting {0}: is it {1}?</source>
        <translation>Настройки {0} нет. Может быть, {1}?</translation>
    </message>
    <message>
        <source>{0} cannot have this value</source>
        <translation>Недопустимое значение {0}</translation>
    </message>
    <message>
        <source>{0} must be a list, in square brackets</source>
        <translation>Значение {0} должно быть списком в квадратных скобках</translation>
    </message>
    <message>
        <source>{0} must be a number, without quotes</source>
        <translation>Значение {0} должно быть числом без кавычек</translation>
    </message>
    <message>
        <source>{0} must be a table of settings</source>
        <translation>{0} должно быть разделом настроек</translation>
    </message>
    <message>
        <source>{0} must be a whole number</source>
        <translation>Значение {0} должно быть целым числом</translation>
    </message>
    <message>
        <source>{0} must be at least {1}</source>
        <translation>Значение {0} должно быть не меньше {1}</translation>
    </message>
    <message>
        <source>{0} must be at most {1}</source>
        <translation>Значение {0} должно быть не больше {1}</translation>
    </message>
    <message>
        <source>{0} must be less than {1}</source>
        <translation>Значение {0} должно быть меньше {1}</translation>
    </message>
    <message>
        <source>{0} must be more than {1}</source>
        <translation>Значение {0} должно быть больше {1}</translation>
    </message>
    <message>
        <source>{0} must be one of: {1}</source>
        <translation>Допустимые значения {0}: {1}</translation>
    </message>
    <message>
        <source>{0} must be set</source>
        <translation>Заполните поле {0}</translation>
    </message>
    <message>
        <source>{0} must be text, in quotes</source>
        <translation>Значение {0} должно быть текстом в кавычках</translation>
    </message>
    <message>
        <source>{0} must be true or false</source>
        <translation>Значение {0} должно быть true или false</translation>
    </message>
    <message>
        <source>{0} must have no more than {1} characters</source>
        <translation>Слишком длинное значение {0}. Допустимое число символов: {1}</translation>
    </message>
    <message>
        <source>Ask its sender to split the object.</source>
        <translation>Попросите отправителя разделить объект на части.</translation>
    </message>
    <message>
        <source>The data holds more than {limit} values</source>
        <translation>В данных больше {limit} значений</translation>
    </message>
    <message>
        <source>A backup holds all of the home&apos;s files. Repair this one, or move it out of the home. Earlier backups are intact.</source>
        <translation>В резервную копию входят все файлы папки данных. Исправьте этот файл или уберите его из папки. Прежние копии целы.</translation>
    </message>
    <message>
        <source>No backup was made, because {file} cannot be read: {reason}</source>
        <translation>Резервная копия не создана: не читается файл {file}: {reason}</translation>
    </message>
    <message>
        <source>Save remarks</source>
        <translation>Сохранить замечания</translation>
    </message>
    <message>
        <source>Save remarks…</source>
        <translation>Сохранить замечания…</translation>
    </message>
    <message>
        <source>Start the exchange: it applies again those whose files are kept, and says if that is not all.</source>
        <translation>Запустите обмен: он снова применит выгрузки, файлы которых сохранились, и сообщит, если их не хватит.</translation>
    </message>
    <message>
        <source>The first {count} are shown. Save them to read all.</source>
        <translation>Показаны первые {count}. Чтобы прочитать все, сохраните замечания в файл.</translation>
    </message>
    <message>
        <source>The storefront is empty, or older than the exports that were applied to it</source>
        <translation>Витрина пуста или старее выгрузок, которые к ней применялись</translation>
    </message>
    <message>
        <source>A raw key always means one object</source>
        <translation>Ключ записи всегда означает один объект</translation>
    </message>
    <message>
        <source>Ask the sender for JSON. Or read raw keys and values as bytes, decode them in a handler, and retry.</source>
        <translation>Попросите отправителя передавать JSON. Либо читайте ключи и значения как байты, разберите их в обработчике и повторите.</translation>
    </message>
    <message>
        <source>Even in another topic, or when its natural key changes</source>
        <translation>Даже в другом топике и при изменении естественного ключа</translation>
    </message>
    <message>
        <source>Fields that tell one message from another, whatever its envelope&apos;s id</source>
        <translation>Поля, по которым распознаётся повтор сообщения, каким бы ни был идентификатор конверта</translation>
    </message>
    <message>
        <source>Idempotency key</source>
        <translation>Ключ идемпотентности</translation>
    </message>
    <message>
        <source>Reading goes on from offset {offset}. Ask the sender to send again what is missing, and have the topic keep its messages for longer. Then discard this entry in Errors.</source>
        <translation>Чтение продолжается со смещения {offset}. Попросите отправителя повторно выгрузить недостающее и увеличьте срок хранения сообщений в топике. Затем отбросьте эту запись на странице «Ошибки».</translation>
    </message>
    <message>
        <source>The message is Avro or Protobuf (Schema Registry, schema {schema}), not JSON</source>
        <translation>Сообщение в формате Avro или Protobuf (Schema Registry, схема {schema}), а не JSON</translation>
    </message>
    <message>
        <source>A right is missing, or a row security policy forbids it; the details say which. Have the database&apos;s owner allow it, then retry.</source>
        <translation>Не выдано право либо действует ограничение доступа на уровне строк; причина указана в подробностях. Попросите владельца базы разрешить действие и повторите.</translation>
    </message>
    <message>
        <source>A row security policy or a trigger keeps this user from changing or deleting it. Have the database&apos;s owner allow it, then retry.</source>
        <translation>Ограничение доступа на уровне строк или триггер не даёт этому пользователю изменить или удалить её. Попросите владельца базы разрешить это и повторите.</translation>
    </message>
    <message>
        <source>Changes in “{tables}” are not sent: the triggers are missing or switched off</source>
        <translation>Изменения в «{tables}» не отправляются: триггеров нет или они отключены</translation>
    </message>
    <message>
        <source>Correct one of the two objects and retry. If they are the same object, link them or set a natural key.</source>
        <translation>Исправьте один из двух объектов и повторите. Если это один и тот же объект, сопоставьте их или задайте естественный ключ.</translation>
    </message>
    <message>
        <source>Delete those first, or set a column that marks a deletion in the table&apos;s settings. Then retry.</source>
        <translation>Сначала удалите их или укажите в настройках таблицы столбец пометки удаления. Затем повторите.</translation>
    </message>
    <message>
        <source>Have that object sent, or add its row to the database. Then retry.</source>
        <translation>Выгрузите этот объект из источника или добавьте его строку в базу. Затем повторите.</translation>
    </message>
    <message>
        <source>Have the database&apos;s owner grant it.</source>
        <translation>Попросите владельца базы выдать это право.</translation>
    </message>
    <message>
        <source>Have the database&apos;s owner run the SQL that is shown under the system&apos;s settings, or that “exchange-operator system sql” prints. Work goes on by itself afterwards.</source>
        <translation>Попросите владельца базы выполнить SQL, который показан в настройках системы или выводится командой «exchange-operator system sql». После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Have the field filled in at its source, or give the column a default or a constant and retry.</source>
        <translation>Заполните поле в источнике либо задайте для столбца значение по умолчанию или константу и повторите.</translation>
    </message>
    <message>
        <source>Have the value corrected at its source, or change the rule in the database and retry.</source>
        <translation>Исправьте значение в источнике либо измените ограничение в базе и повторите.</translation>
    </message>
    <message>
        <source>If empty, the one that has them already, or that of the tables above</source>
        <translation>Если не указана — та, где они уже есть, или схема таблиц выше</translation>
    </message>
    <message>
        <source>If it is gone already, discard the message. Otherwise have the database&apos;s owner let this user see it, then retry.</source>
        <translation>Если она уже удалена, отбросьте сообщение. Иначе попросите владельца базы открыть её этому пользователю и повторите.</translation>
    </message>
    <message>
        <source>If it should have come, check its name in the table&apos;s settings; capitals matter.</source>
        <translation>Если поле должно приходить, проверьте его имя в настройках таблицы; регистр букв важен.</translation>
    </message>
    <message>
        <source>Install the triggers</source>
        <translation>Установить триггеры</translation>
    </message>
    <message>
        <source>Installing the tables and triggers</source>
        <translation>Установка таблиц и триггеров</translation>
    </message>
    <message>
        <source>Its server hangs or is overloaded, or the network is broken. Work goes on by itself afterwards.</source>
        <translation>Сервер завис или перегружен, либо нарушена связь. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>No message has brought the field “{field}”, so new rows of “{table}” lack “{column}”</source>
        <translation>Поле «{field}» не пришло ни в одном сообщении, поэтому в новых строках «{table}» не заполнен столбец «{column}»</translation>
    </message>
    <message>
        <source>None of the fields has a column in “{table}”: {fields}</source>
        <translation>Ни для одного поля нет столбца в «{table}»: {fields}</translation>
    </message>
    <message>
        <source>Nothing was changed. Only a table&apos;s owner may give it triggers: have that user run the SQL that is shown under the system&apos;s settings, or that “exchange-operator system sql” prints.</source>
        <translation>Ничего не изменено. Создавать триггеры может только владелец таблицы: попросите его выполнить SQL, который показан в настройках системы или выводится командой «exchange-operator system sql».</translation>
    </message>
    <message>
        <source>Press “Install the triggers” in the settings, or run “exchange-operator system install”. Then compare the systems, to find what was changed meanwhile. If the application registers its changes itself, or the type is only received, say so in the settings.</source>
        <translation>Нажмите «Установить триггеры» в настройках или выполните «exchange-operator system install». Затем сверьте системы, чтобы найти то, что изменилось за это время. Если приложение само регистрирует изменения или этот тип только принимается, укажите это в настройках.</translation>
    </message>
    <message>
        <source>Schema of the exchange&apos;s own tables</source>
        <translation>Схема служебных таблиц обмена</translation>
    </message>
    <message>
        <source>Switch off if the application fills exchange_changes itself</source>
        <translation>Выключите, если приложение само заполняет exchange_changes</translation>
    </message>
    <message>
        <source>The database left the row of “{table}” as it was</source>
        <translation>База оставила строку «{table}» без изменений</translation>
    </message>
    <message>
        <source>The database user is not allowed to do this with “{table}”</source>
        <translation>У пользователя базы нет прав на это действие с «{table}»</translation>
    </message>
    <message>
        <source>The database user lacks the right {right} on “{name}”</source>
        <translation>У пользователя базы нет права {right} на «{name}»</translation>
    </message>
    <message>
        <source>The database {database} did not answer within {seconds} s</source>
        <translation>База данных {database} не ответила за {seconds} с</translation>
    </message>
    <message>
        <source>The row of “{table}” cannot be deleted while other rows refer to it</source>
        <translation>Строку «{table}» нельзя удалить: на неё ссылаются другие строки</translation>
    </message>
    <message>
        <source>The row to be deleted from “{table}” may be hidden by row security</source>
        <translation>Удаляемая строка «{table}» может быть скрыта ограничением доступа на уровне строк</translation>
    </message>
    <message>
        <source>The row would have been empty, so nothing was written. Correct the names of the fields in the table&apos;s settings; capitals matter. Then retry.</source>
        <translation>Строка получилась бы пустой, поэтому ничего не записано. Исправьте имена полей в настройках таблицы (регистр букв важен) и повторите.</translation>
    </message>
    <message>
        <source>The tables and triggers are installed</source>
        <translation>Таблицы и триггеры установлены</translation>
    </message>
    <message>
        <source>The tables and triggers were not installed: {reason}</source>
        <translation>Таблицы и триггеры не установлены: {reason}</translation>
    </message>
    <message>
        <source>The value of “{columns}” breaks the rule “{rule}” of “{table}”</source>
        <translation>Значение «{columns}» нарушает ограничение «{rule}» таблицы «{table}»</translation>
    </message>
    <message>
        <source>Triggers register the changes</source>
        <translation>Изменения регистрируются триггерами</translation>
    </message>
    <message>
        <source>“{columns}” in “{table}” must not be empty</source>
        <translation>Не заполнен обязательный столбец «{columns}» в «{table}»</translation>
    </message>
    <message>
        <source>“{columns}” in “{table}” would refer to a row that does not exist</source>
        <translation>Столбец «{columns}» в «{table}» ссылался бы на несуществующую строку</translation>
    </message>
    <message>
        <source>“{columns}” must be unique in “{table}”, and another row has the same value</source>
        <translation>Значение «{columns}» в «{table}» не уникально: такое уже есть в другой строке</translation>
    </message>
    <message>
        <source>1C handed over a change that names no object, and it was skipped</source>
        <translation>Из 1С пришло изменение, в котором не указан объект; оно пропущено</translation>
    </message>
    <message>
        <source>1C has no free session for the exchange</source>
        <translation>В 1С нет свободного сеанса для обмена</translation>
    </message>
    <message>
        <source>1C has no licence for the exchange: {reason}</source>
        <translation>В 1С нет лицензии для обмена: {reason}</translation>
    </message>
    <message>
        <source>1C&apos;s reply is not about the {type} that it was asked for</source>
        <translation>Ответ 1С относится не к тому объекту {type}, который был запрошен</translation>
    </message>
    <message>
        <source>1C&apos;s reply was lost, and it may still be creating {type}</source>
        <translation>Ответ 1С потерян; возможно, запись объекта {type} ещё идёт</translation>
    </message>
    <message>
        <source>Choose a text attribute in the settings of the local system.</source>
        <translation>Выберите строковый реквизит в настройках локальной системы.</translation>
    </message>
    <message>
        <source>Correct it in the type&apos;s settings. Write a Boolean as true or false, a number with a point, a date as 2026-01-31, and a reference as its GUID.</source>
        <translation>Исправьте его в настройках типа. Булево пишется как true или false, число — с точкой, дата — как 2026-01-31, ссылка — как её GUID.</translation>
    </message>
    <message>
        <source>Correct the GUID in the type&apos;s settings.</source>
        <translation>Исправьте GUID в настройках типа.</translation>
    </message>
    <message>
        <source>Correct the name in the type&apos;s settings. The nearest is “{nearest}”.</source>
        <translation>Исправьте имя в настройках типа. Самое похожее — «{nearest}».</translation>
    </message>
    <message>
        <source>Correct the name, or have the type added to the OData interface. The nearest is “{nearest}”.</source>
        <translation>Исправьте имя или включите тип в состав интерфейса OData. Самое похожее имя — «{nearest}».</translation>
    </message>
    <message>
        <source>Have idle sessions closed, or the licence server checked. Work goes on by itself afterwards.</source>
        <translation>Завершите неиспользуемые сеансы или проверьте сервер лицензирования. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Its key is too long, or holds a slash. Have UrlSegmentMaxLength raised in IIS, or “AllowEncodedSlashes NoDecode” set in Apache, then retry.</source>
        <translation>Ключ записи слишком длинный или содержит косую черту. Увеличьте UrlSegmentMaxLength в IIS или задайте «AllowEncodedSlashes NoDecode» в Apache, затем повторите.</translation>
    </message>
    <message>
        <source>Nothing needs doing. The message goes on when the object appears in 1C, or when the time for a reply has passed.</source>
        <translation>Ничего делать не нужно. Обработка сообщения продолжится, когда объект появится в 1С или истечёт время ожидания ответа.</translation>
    </message>
    <message>
        <source>The 1C base cannot be entered now: {reason}</source>
        <translation>Вход в базу 1С сейчас невозможен: {reason}</translation>
    </message>
    <message>
        <source>The attribute {field} of {type} is no text, so it cannot hold an external id</source>
        <translation>Реквизит {field} типа {type} не строковый, поэтому в нём нельзя хранить внешний идентификатор</translation>
    </message>
    <message>
        <source>The constant {field} of {type} is {value}, but 1C has no such {expected}</source>
        <translation>Для реквизита {field} типа {type} задано значение {value}, но такого объекта {expected} в 1С нет</translation>
    </message>
    <message>
        <source>The field {field} of {type} ({expected}) cannot take the constant {value}</source>
        <translation>В реквизит {field} типа {type} ({expected}) нельзя записать постоянное значение {value}</translation>
    </message>
    <message>
        <source>The other changes were taken. Run a full load to pick up what this one held.</source>
        <translation>Остальные изменения приняты. Чтобы получить пропущенное, выполните начальную выгрузку.</translation>
    </message>
    <message>
        <source>The reply was not used, and the call will be repeated. If this keeps happening, have the web server and any proxy or cache before it checked.</source>
        <translation>Ответ не использован, запрос будет повторён. Если это повторяется, проверьте веб-сервер, а также прокси или кэш перед ним.</translation>
    </message>
    <message>
        <source>The session in 1C broke off: {reason}</source>
        <translation>Сеанс в 1С прервался: {reason}</translation>
    </message>
    <message>
        <source>The settings name the type “{type}”, which 1C does not publish</source>
        <translation>В настройках указан тип «{type}», который в 1С не опубликован</translation>
    </message>
    <message>
        <source>The settings of {type} name the field “{field}”, which 1C does not have</source>
        <translation>В настройках типа {type} указан реквизит «{field}», которого нет в 1С</translation>
    </message>
    <message>
        <source>The web server refuses the address of a record of {type}, so it cannot be changed</source>
        <translation>Веб-сервер не принимает адрес записи регистра {type}, поэтому изменить её нельзя</translation>
    </message>
    <message>
        <source>This is usual during an update or a backup. Work goes on by itself afterwards.</source>
        <translation>Так бывает во время обновления или резервного копирования. После этого обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Work goes on by itself. If this keeps happening, have the 1C server checked.</source>
        <translation>Обмен продолжится автоматически. Если это повторяется, проверьте сервер 1С.</translation>
    </message>
    <message>
        <source>Work goes on by itself. If this keeps happening, have the pool of sessions enlarged in the base&apos;s publication, or use fewer threads.</source>
        <translation>Обмен продолжится автоматически. Если это повторяется, увеличьте пул сеансов в публикации базы или уменьшите число потоков.</translation>
    </message>
    <message>
        <source>Save it as UTF-8. On the command line you can name its encoding instead: --encoding cp866.</source>
        <translation>Сохраните его в UTF-8. В командной строке можно вместо этого указать кодировку: --encoding cp866.</translation>
    </message>
    <message>
        <source>{file} has more than {limit} rows</source>
        <translation>В файле {file} больше {limit} строк</translation>
    </message>
    <message>
        <source>{file} is damaged, or its encoding is not clear</source>
        <translation>Файл {file} повреждён, или не удалось определить его кодировку</translation>
    </message>
    <message>
        <source>1C cannot search {type} by {field}: {reason}</source>
        <translation>1С не может искать {type} по реквизиту {field}: {reason}</translation>
    </message>
    <message>
        <source>A natural key or an external id cannot be a string of unlimited length. Choose another attribute in the settings.</source>
        <translation>Естественный ключ и внешний идентификатор не могут быть строкой неограниченной длины. Выберите в настройках другой реквизит.</translation>
    </message>
    <message>
        <source>Check the date, the time and the time zone on both computers.</source>
        <translation>Проверьте дату, время и часовой пояс на обоих компьютерах.</translation>
    </message>
    <message>
        <source>Fields that this node owns</source>
        <translation>Поля, за которые отвечает этот узел</translation>
    </message>
    <message>
        <source>Its value always wins in these</source>
        <translation>В них его значение всегда главнее</translation>
    </message>
    <message>
        <source>Keys of lines</source>
        <translation>Ключи строк</translation>
    </message>
    <message>
        <source>List = the columns that tell one of its rows from another</source>
        <translation>Табличная часть = колонки, по которым различаются её строки</translation>
    </message>
    <message>
        <source>Nothing was overwritten. If it is the same object, link the two. Otherwise discard the message.</source>
        <translation>Ничего не перезаписано. Если это один и тот же объект, сопоставьте их. Иначе отбросьте сообщение.</translation>
    </message>
    <message>
        <source>The clock of {node} is ahead of this computer&apos;s: its message is dated {time}</source>
        <translation>Часы узла {node} спешат: его сообщение датировано {time}</translation>
    </message>
    <message>
        <source>The sender has two objects with one key. Correct the key there, keep them apart here too, or link both to the one object.</source>
        <translation>У отправителя два объекта с одинаковыми полями поиска. Исправьте их там, создайте отдельный объект и здесь или сопоставьте оба с одним объектом.</translation>
    </message>
    <message>
        <source>{node} says that its {type} {id} is our {match}, which has never been sent from here</source>
        <translation>Узел {node} считает, что его {type} {id} — это наш {match}, но отсюда этот объект не отправлялся</translation>
    </message>
    <message>
        <source>Press “Install the triggers” in the settings, or run “exchange-operator system install”.</source>
        <translation>Нажмите «Установить триггеры» в настройках или выполните «exchange-operator system install».</translation>
    </message>
    <message>
        <source>Its database was lost, replaced or restored from an older copy. Have 1C send a full export with pictures, and this goes away by itself. If the storefront is right, drop this entry on the Exports page.</source>
        <translation>База витрины утеряна, заменена или восстановлена из старой копии. Выполните в 1С полную выгрузку с картинками, и ошибка исчезнет сама. Если с витриной всё в порядке, отбросьте эту запись на странице «Выгрузки».</translation>
    </message>
    <message>
        <source>Choose another name.</source>
        <translation>Выберите другое имя.</translation>
    </message>
    <message>
        <source>Let them be applied, or discard them, and rename the node then.</source>
        <translation>Дождитесь их применения или отбросьте их, затем переименуйте узел.</translation>
    </message>
    <message>
        <source>Making a backup first. With many messages this takes a minute.</source>
        <translation>Сначала создаётся резервная копия. Если сообщений много, это займёт около минуты.</translation>
    </message>
    <message>
        <source>Messages from “{node}” that are not applied yet: {count}</source>
        <translation>Сообщений от узла «{node}», которые ещё не применены: {count}</translation>
    </message>
    <message>
        <source>The backup is made. Converting the messages and the ID map.</source>
        <translation>Резервная копия создана. Преобразуются сообщения и таблица соответствий.</translation>
    </message>
    <message>
        <source>This home already has messages or objects of a node “{node}”</source>
        <translation>В этой папке данных уже есть сообщения или объекты узла «{node}»</translation>
    </message>
    <message>
        <source>Upgrading the data for the new version</source>
        <translation>Обновление данных для новой версии</translation>
    </message>
    <message>
        <source>If the program was killed or the computer lost power, just retry. Otherwise the message uses up the memory or, if its type has a handler, that handler crashes Python.</source>
        <translation>Если программу завершали принудительно или отключалось питание, просто повторите. Иначе сообщению не хватает памяти либо обработчик этого типа, если он есть, аварийно завершает Python.</translation>
    </message>
    <message>
        <source>The engine ended abruptly {count} times while working on this {type} alone</source>
        <translation>Сообщение типа {type} вызывает аварийное завершение обмена. Число сбоев: {count}</translation>
    </message>
    <message>
        <source>Another program is holding the row of “{table}” in an open transaction</source>
        <translation>Строка «{table}» заблокирована открытой транзакцией другой программы</translation>
    </message>
    <message>
        <source>The message goes on by itself when that transaction ends.</source>
        <translation>Сообщение будет обработано, когда эта транзакция завершится.</translation>
    </message>
    <message>
        <source>The triggers of “{tables}” are out of date: they miss edit times or replaced rows</source>
        <translation>Триггеры «{tables}» устарели: они не записывают время изменения или не замечают замещённые строки</translation>
    </message>
    <message>
        <source>Messages wait for a node that is no longer in the settings: {count}</source>
        <translation>Сообщения ждут узла, которого больше нет в настройках: {count}</translation>
    </message>
    <message>
        <source>Put the node back under the same name, and they go on. Or discard them.</source>
        <translation>Верните узел в настройки под тем же именем, и они будут обработаны. Или отбросьте их.</translation>
    </message>
    <message>
        <source>Choose one of: {sides}.</source>
        <translation>Выберите один из узлов: {sides}.</translation>
    </message>
    <message>
        <source>Conflicts left as they are: {count}</source>
        <translation>Коллизий оставлено как есть: {count}</translation>
    </message>
    <message>
        <source>Conflicts settled with the values of {node}: {count}</source>
        <translation>Коллизий разрешено в пользу узла «{node}»: {count}</translation>
    </message>
    <message>
        <source>Conflicts to settle: {count}</source>
        <translation>Неразрешённых коллизий: {count}</translation>
    </message>
    <message>
        <source>For it always to win, add the field to “Fields that this node owns” in its own settings.</source>
        <translation>Чтобы его значение всегда было главным, добавьте поле в «Поля, за которые отвечает этот узел» в настройках самого узла.</translation>
    </message>
    <message>
        <source>It may have been settled meanwhile.</source>
        <translation>Возможно, её уже разрешили.</translation>
    </message>
    <message>
        <source>No side can always win where a deletion meets an edit</source>
        <translation>Для коллизий удаления и изменения нельзя назначить постоянный приоритет</translation>
    </message>
    <message>
        <source>Settle these conflicts without making it a rule.</source>
        <translation>Разрешите эти коллизии, не задавая правила.</translation>
    </message>
    <message>
        <source>There is no open conflict {id}</source>
        <translation>Нет неразрешённой коллизии с номером {id}</translation>
    </message>
    <message>
        <source>Two systems gave one field different values. The Errors page shows both, and settles them.</source>
        <translation>В двух системах у одного поля разные значения. На странице «Ошибки» можно увидеть оба и выбрать верное.</translation>
    </message>
    <message>
        <source>Yes</source>
        <translation>Да</translation>
    </message>
    <message>
        <source>{node} is not in this home, so it does not own the field yet</source>
        <translation>Узел «{node}» настраивается не здесь, поэтому приоритет ему пока не назначен</translation>
    </message>
    <message>
        <source>“{node}” is no side in these conflicts</source>
        <translation>Узел «{node}» не участвует в этих коллизиях</translation>
    </message>
    <message>
        <source>Add a system</source>
        <translation>Добавить систему</translation>
    </message>
    <message>
        <source>All systems</source>
        <translation>Все системы</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>Продолжить</translation>
    </message>
    <message>
        <source>For which system?</source>
        <translation>Для какой системы?</translation>
    </message>
    <message>
        <source>In the queue</source>
        <translation>В очереди</translation>
    </message>
    <message>
        <source>It is no longer read or written, and its settings are deleted. Its messages and its ID map are kept, and come back with a system of the same name.</source>
        <translation>Обмен с ней прекратится, а её настройки будут удалены. Сообщения и таблица соответствий сохранятся и вернутся, если добавить систему с тем же именем.</translation>
    </message>
    <message>
        <source>New system</source>
        <translation>Новая система</translation>
    </message>
    <message>
        <source>No systems yet</source>
        <translation>Систем пока нет</translation>
    </message>
    <message>
        <source>Remove “{name}”?</source>
        <translation>Удалить «{name}»?</translation>
    </message>
    <message>
        <source>Remove…</source>
        <translation>Удалить…</translation>
    </message>
    <message>
        <source>System</source>
        <translation>Система</translation>
    </message>
    <message>
        <source>System&apos;s name</source>
        <translation>Имя системы</translation>
    </message>
    <message>
        <source>The first system&apos;s name</source>
        <translation>Имя первой системы</translation>
    </message>
    <message>
        <source>The one that is set up already needs a name too, such as “erp”</source>
        <translation>Уже настроенной системе тоже нужно имя, например «erp»</translation>
    </message>
    <message>
        <source>The system&apos;s settings</source>
        <translation>Настройки системы</translation>
    </message>
    <message>
        <source>The systems of this home. They exchange with each other directly, with no hub.</source>
        <translation>Системы, подключённые к этой программе. Между собой они обмениваются напрямую, без хаба.</translation>
    </message>
    <message>
        <source>This system&apos;s handlers and threads.</source>
        <translation>Обработчики и потоки этой системы.</translation>
    </message>
    <message>
        <source>Try now</source>
        <translation>Повторить сейчас</translation>
    </message>
    <message>
        <source>Deal with that message first. This one then goes on by itself.</source>
        <translation>Сначала разберитесь с тем сообщением. Тогда это сообщение обработается автоматически.</translation>
    </message>
    <message>
        <source>Messages wait, and go on by themselves when it answers again.</source>
        <translation>Сообщения ждут и обработаются автоматически, когда он снова ответит.</translation>
    </message>
    <message>
        <source>Needs {type} {id}, whose own message {message} has failed: {reason}</source>
        <translation>Нужен {type} {id}, но его сообщение № {message} завершилось ошибкой: {reason}</translation>
    </message>
    <message>
        <source>None of these messages has failed because its sender has two objects with one key</source>
        <translation>Среди этих сообщений нет ошибок из-за двух объектов отправителя с одним ключом</translation>
    </message>
    <message>
        <source>Objects kept apart from another with their key: {count}</source>
        <translation>Объектов с совпавшим ключом оставлено отдельными: {count}</translation>
    </message>
    <message>
        <source>Objects linked to another with their key: {count}</source>
        <translation>Объектов с совпавшим ключом сопоставлено с имеющимися: {count}</translation>
    </message>
    <message>
        <source>The handler asked to try later. That happens by itself, at growing intervals.</source>
        <translation>Обработчик попросил повторить позже. Повторы идут сами, со всё большим интервалом.</translation>
    </message>
    <message>
        <source>The handler for {type} cannot reach what it needs: {reason}</source>
        <translation>Обработчику {type} недоступен нужный ему сервис: {reason}</translation>
    </message>
    <message>
        <source>The handler kept asking to try later. Retry once what it waits for is there.</source>
        <translation>Обработчик каждый раз просил повторить позже. Повторите, когда появится то, чего он ждёт.</translation>
    </message>
    <message>
        <source>{type} is put off: {reason}</source>
        <translation>{type} отложен: {reason}</translation>
    </message>
    <message>
        <source>{type} was put off for too long: {reason}</source>
        <translation>{type} откладывался слишком долго: {reason}</translation>
    </message>
    <message>
        <source>(empty)</source>
        <translation>(пусто)</translation>
    </message>
    <message>
        <source>A conflict would be raised over: {fields}.</source>
        <translation>Возникла бы коллизия по полям: {fields}.</translation>
    </message>
    <message>
        <source>All of this field ({count}):</source>
        <translation>Все по этому полю ({count}):</translation>
    </message>
    <message>
        <source>Apply its last message again, to undo a wrong merge</source>
        <translation>Заново применить его последнее сообщение, чтобы отменить ошибочное объединение</translation>
    </message>
    <message>
        <source>As in {node}</source>
        <translation>Как в «{node}»</translation>
    </message>
    <message>
        <source>Both systems had this object before they were linked. Each keeps its own value for now.</source>
        <translation>Объект был в обеих системах ещё до сопоставления. Пока в каждой остаётся своё значение.</translation>
    </message>
    <message>
        <source>Conflicts: {count}</source>
        <translation>Коллизии: {count}</translation>
    </message>
    <message>
        <source>Count</source>
        <translation>Кол-во</translation>
    </message>
    <message>
        <source>Deleted or edited</source>
        <translation>Удалён или изменён</translation>
    </message>
    <message>
        <source>Each system keeps rewriting the other&apos;s value, so each was left with its own. If that repeats, let only one of them own the field, or leave it out of the exchange.</source>
        <translation>Системы без конца переписывают значения друг друга, поэтому в каждой оставлено своё. Если это повторяется, назначьте ответственной за поле только одну из них или исключите поле из обмена.</translation>
    </message>
    <message>
        <source>Edited</source>
        <translation>Изменён</translation>
    </message>
    <message>
        <source>In conflict: {fields}</source>
        <translation>Коллизия: {fields}</translation>
    </message>
    <message>
        <source>In force</source>
        <translation>Действует</translation>
    </message>
    <message>
        <source>It has been edited again since, so neither value is in force.</source>
        <translation>С тех пор значение изменили ещё раз, поэтому ни одно из этих двух не действует.</translation>
    </message>
    <message>
        <source>It was edited in two systems, neither knowing of the other. The later edit is in force.</source>
        <translation>Изменено в двух системах независимо друг от друга. Действует более позднее изменение.</translation>
    </message>
    <message>
        <source>Keep them apart</source>
        <translation>Это разные объекты</translation>
    </message>
    <message>
        <source>Leave as is</source>
        <translation>Оставить как есть</translation>
    </message>
    <message numerus="yes">
        <source>Leave {n} conflicts as they are?</source>
        <translation>
            <numerusform>Оставить {n} коллизию как есть?</numerusform>
            <numerusform>Оставить {n} коллизии как есть?</numerusform>
            <numerusform>Оставить {n} коллизий как есть?</numerusform>
        </translation>
    </message>
    <message>
        <source>Link both to one object</source>
        <translation>Это один объект</translation>
    </message>
    <message>
        <source>Linking</source>
        <translation>Сопоставление</translation>
    </message>
    <message>
        <source>No value changes in any system. The conflicts are marked as seen.</source>
        <translation>Значения не изменятся ни в одной системе. Коллизии будут отмечены как просмотренные.</translation>
    </message>
    <message>
        <source>Nothing would be overwritten</source>
        <translation>Ничего не было бы перезаписано</translation>
    </message>
    <message>
        <source>One side</source>
        <translation>Одна сторона</translation>
    </message>
    <message>
        <source>Pause it before the other side sends, to see the matches before they are linked.</source>
        <translation>Приостановите его до того, как другая сторона начнёт отправку, чтобы увидеть совпадения до сопоставления.</translation>
    </message>
    <message>
        <source>Selected ({count}):</source>
        <translation>Выделенные ({count}):</translation>
    </message>
    <message>
        <source>Settling conflicts</source>
        <translation>Разрешение коллизий</translation>
    </message>
    <message>
        <source>Take</source>
        <translation>Принять</translation>
    </message>
    <message numerus="yes">
        <source>Take the values of {node} in {n} conflicts?</source>
        <translation>
            <numerusform>Разрешить {n} коллизию в пользу «{node}»?</numerusform>
            <numerusform>Разрешить {n} коллизии в пользу «{node}»?</numerusform>
            <numerusform>Разрешить {n} коллизий в пользу «{node}»?</numerusform>
        </translation>
    </message>
    <message>
        <source>The other side</source>
        <translation>Другая сторона</translation>
    </message>
    <message>
        <source>These values are written here and sent to the other nodes. Other fields stay as they are.</source>
        <translation>Эти значения будут записаны здесь и отправлены другим узлам. Остальные поля не изменятся.</translation>
    </message>
    <message>
        <source>They are written to the other systems. No other field changes.</source>
        <translation>Эти значения будут записаны в другие системы. Остальные поля не изменятся.</translation>
    </message>
    <message>
        <source>Things have changed since the last check.</source>
        <translation>После прошлой проверки состояние изменилось.</translation>
    </message>
    <message>
        <source>Type and field</source>
        <translation>Тип и поле</translation>
    </message>
    <message>
        <source>Your choice was not applied, because it had been edited again. That edit is in force.</source>
        <translation>Ваш выбор не применён: значение успели изменить ещё раз. Действует это изменение.</translation>
    </message>
    <message>
        <source>in force</source>
        <translation>действует</translation>
    </message>
    <message>
        <source>{name} (in conflict: {fields})</source>
        <translation>{name} (коллизия: {fields})</translation>
    </message>
    <message>
        <source>{node} always wins here</source>
        <translation>В этом поле всегда приоритет у «{node}»</translation>
    </message>
    <message numerus="yes">
        <source>{n} conflicts settled</source>
        <translation>
            <numerusform>Разрешена {n} коллизия</numerusform>
            <numerusform>Разрешены {n} коллизии</numerusform>
            <numerusform>Разрешено {n} коллизий</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages are stuck again: {reason}</source>
        <translation>
            <numerusform>{n} сообщение снова не прошло: {reason}</numerusform>
            <numerusform>{n} сообщения снова не прошли: {reason}</numerusform>
            <numerusform>{n} сообщений снова не прошли: {reason}</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} messages went through</source>
        <translation>
            <numerusform>{n} сообщение обработано</numerusform>
            <numerusform>{n} сообщения обработаны</numerusform>
            <numerusform>{n} сообщений обработано</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{n} objects kept apart</source>
        <translation>
            <numerusform>{n} объект будет создан отдельно</numerusform>
            <numerusform>{n} объекта будут созданы отдельно</numerusform>
            <numerusform>{n} объектов будут созданы отдельно</numerusform>
        </translation>
    </message>
    <message>
        <source>A cause that this version does not know: {code}</source>
        <translation>Причина, неизвестная этой версии: {code}</translation>
    </message>
    <message>
        <source>Ask Kafka&apos;s administrator to create it, and to let every node read and write it. Data is exchanged without it.</source>
        <translation>Попросите администратора Kafka создать его и дать всем узлам права на чтение и запись. Обмен данными идёт и без него.</translation>
    </message>
    <message>
        <source>It may be switched off, or be an older version or another program.</source>
        <translation>Возможно, он выключен, либо это прежняя версия или другая программа.</translation>
    </message>
    <message>
        <source>Nodes cannot report to each other without the topic {topic}: {reason}</source>
        <translation>Без топика {topic} узлы не могут обмениваться квитанциями: {reason}</translation>
    </message>
    <message>
        <source>Our messages that failed at “{node}”: {count}</source>
        <translation>Наших сообщений с ошибкой в узле «{node}»: {count}</translation>
    </message>
    <message>
        <source>Our messages that wait at “{node}”, some for over an hour: {count}</source>
        <translation>Наших сообщений ожидает в узле «{node}» (есть ждущие больше часа): {count}</translation>
    </message>
    <message>
        <source>That takes the bundled hub of this version, or a Kafka channel with envelopes.</source>
        <translation>Для этого нужен встроенный хаб этой версии или канал Kafka с конвертами.</translation>
    </message>
    <message>
        <source>The Errors page of that node explains it.</source>
        <translation>Объяснение есть на странице «Ошибки» того узла.</translation>
    </message>
    <message>
        <source>The Overview shows what they wait for.</source>
        <translation>Чего они ждут, показано на странице «Обзор».</translation>
    </message>
    <message>
        <source>The Overview shows why. Correct the objects here, or have that node&apos;s operator retry them.</source>
        <translation>Причины показаны на странице «Обзор». Исправьте объекты здесь или попросите оператора того узла повторить обработку.</translation>
    </message>
    <message>
        <source>The hub does not let “{node}” be told about {type}</source>
        <translation>Хаб не разрешает сообщать узлу «{node}» сведения о {type}</translation>
    </message>
    <message>
        <source>The hub&apos;s administrator has limited this node&apos;s types, or that one&apos;s.</source>
        <translation>Администратор хаба ограничил типы для одного из этих узлов.</translation>
    </message>
    <message>
        <source>The node “{node}” has not made itself known</source>
        <translation>Узел «{node}» ещё не выходил на связь</translation>
    </message>
    <message>
        <source>The same at every node. If empty, nodes exchange only data</source>
        <translation>Одинаковый во всех узлах. Если не указан, узлы обмениваются только данными</translation>
    </message>
    <message>
        <source>They are applied once it is back.</source>
        <translation>Они будут записаны, когда связь восстановится.</translation>
    </message>
    <message>
        <source>This channel carries only data, so nodes cannot report to each other or compare</source>
        <translation>Этот канал передаёт только данные, поэтому узлы не могут обмениваться квитанциями и проводить сверку</translation>
    </message>
    <message>
        <source>Topic for receipts and comparing</source>
        <translation>Топик для квитанций и сверки</translation>
    </message>
    <message>
        <source>{0} may hold Latin letters, digits and . _ -</source>
        <translation>{0}: допустимы латинские буквы, цифры и . _ -</translation>
    </message>
    <message>
        <source>{0} must not be a topic of the data</source>
        <translation>{0}: нельзя указывать топик, в котором идут данные</translation>
    </message>
    <message>
        <source>“{node}” cannot reach its system, and our messages wait there: {count}</source>
        <translation>У узла «{node}» нет связи с его системой, там ожидает наших сообщений: {count}</translation>
    </message>
    <message>
        <source>Nothing needs doing. The message is merged with that edit and written again.</source>
        <translation>Ничего делать не нужно. Сообщение будет объединено с этим изменением и записано заново.</translation>
    </message>
    <message>
        <source>The object was edited in 1C just before this write</source>
        <translation>Объект изменили в 1С перед самой записью</translation>
    </message>
    <message>
        <source>A restore of this database would go unnoticed: the user may not update {table}</source>
        <translation>Восстановление этой базы из копии останется незамеченным: у пользователя нет права изменять {table}</translation>
    </message>
    <message>
        <source>Add “--same” if the database has only moved, or “--other” if it is another one.</source>
        <translation>Добавьте «--same», если база только переехала, или «--other», если она другая.</translation>
    </message>
    <message>
        <source>Answer…</source>
        <translation>Ответить…</translation>
    </message>
    <message>
        <source>Enter the time of the backup that the local system was restored from. What it has lost since then is put back. The exchange pauses meanwhile.</source>
        <translation>Укажите время резервной копии, из которой восстановлена локальная система. Потерянное с того момента будет записано заново. На это время обмен приостановится.</translation>
    </message>
    <message>
        <source>Have the other nodes send every object again.</source>
        <translation>Отправьте все объекты повторно с других узлов.</translation>
    </message>
    <message>
        <source>It is another database</source>
        <translation>Это другая база</translation>
    </message>
    <message>
        <source>It is right as it is now</source>
        <translation>Данные в ней верны как есть</translation>
    </message>
    <message>
        <source>It is the same database at a new address</source>
        <translation>Это та же база по новому адресу</translation>
    </message>
    <message>
        <source>It was restored: put back what it has lost</source>
        <translation>Её восстановили из копии: вернуть потерянное</translation>
    </message>
    <message>
        <source>Nothing is written to it. Where its values differ, they go to the other nodes and replace theirs.</source>
        <translation>В неё ничего не записывается. Отличающиеся значения уйдут на другие узлы и заменят их данные.</translation>
    </message>
    <message>
        <source>Objects that it lacks, or holds as they were earlier, are written to it again.</source>
        <translation>Недостающие и устаревшие объекты будут записаны в неё заново.</translation>
    </message>
    <message>
        <source>Objects that the local system has lost, and of which the home has no copy: {count}</source>
        <translation>Объектов, потерянных локальной системой, копий которых у программы нет: {count}</translation>
    </message>
    <message>
        <source>Only you can tell whether this is the same system or another one</source>
        <translation>Только вы можете сказать, та же это база или другая</translation>
    </message>
    <message>
        <source>Restoring it replaces this home&apos;s settings, queues and ID map with those of the other.</source>
        <translation>Восстановление заменит настройки, очереди и таблицу соответствий данными другого узла.</translation>
    </message>
    <message>
        <source>Run the script of “exchange-operator system sql” again, as the database&apos;s owner.</source>
        <translation>Ещё раз выполните скрипт из «exchange-operator system sql» от имени владельца базы.</translation>
    </message>
    <message>
        <source>The exchange goes on by itself afterwards.</source>
        <translation>После неё обмен продолжится сам.</translation>
    </message>
    <message>
        <source>The exchange with 1C is paused. If the address leads to a copy of the base, correct it. Otherwise answer on the Upkeep page, or run “exchange-operator system go-ahead”: what the base has lost is put back.</source>
        <translation>Обмен с 1С приостановлен. Если адрес ведёт к копии базы, исправьте его. Иначе ответьте на странице «Обслуживание» или выполните «exchange-operator system go-ahead»: потерянные данные будут записаны заново.</translation>
    </message>
    <message>
        <source>The exchange with the local system is not waiting for an answer</source>
        <translation>Обмен с локальной системой не ждёт ответа</translation>
    </message>
    <message>
        <source>The links start afresh. Its objects are matched by their GUIDs and natural keys only, and nothing of the earlier database is written to it.</source>
        <translation>Соответствия ведутся заново. Объекты сопоставляются только по GUID и естественным ключам, данные прежней базы в неё не переносятся.</translation>
    </message>
    <message>
        <source>The local system is being checked after a restore or a change of its address</source>
        <translation>Идёт проверка локальной системы после восстановления или смены адреса</translation>
    </message>
    <message>
        <source>The local system is being put right. Objects to put back: {objects}. Messages to apply again: {messages}</source>
        <translation>Данные возвращаются в локальную систему. Объектов к записи: {objects}. Сообщений к повторному применению: {messages}</translation>
    </message>
    <message>
        <source>The local system seems to have been restored from a backup: it lacks what was exchanged later</source>
        <translation>Похоже, локальная система восстановлена из резервной копии: в ней нет данных более поздних обменов</translation>
    </message>
    <message>
        <source>The node “{old}” is called “{new}” now, and keeps its links</source>
        <translation>Узел «{old}» переименован в «{new}», соответствия объектов сохранены</translation>
    </message>
    <message>
        <source>The operator asked to put back what the local system has lost</source>
        <translation>Оператор решил вернуть в локальную систему потерянные данные</translation>
    </message>
    <message>
        <source>The operator asked to take the local system as it is now</source>
        <translation>Оператор решил принять локальную систему как есть</translation>
    </message>
    <message>
        <source>The operator said that the local system is another one: its links start afresh</source>
        <translation>Оператор указал, что локальная система другая: соответствия объектов ведутся заново</translation>
    </message>
    <message>
        <source>The restored home has caught up with the local system. Objects that had changed: {count}</source>
        <translation>После восстановления данные сверены с локальной системой. Изменившихся объектов: {count}</translation>
    </message>
    <message>
        <source>This node is paused, and its messages wait. Check that the address leads to the right database. Then answer on the Upkeep page, or run “exchange-operator system go-ahead”: what the system has lost is put back.</source>
        <translation>Узел приостановлен, его сообщения ждут. Проверьте, что адрес ведёт к нужной базе. Затем ответьте на странице «Обслуживание» или выполните «exchange-operator system go-ahead»: потерянные данные будут записаны заново.</translation>
    </message>
    <message>
        <source>To fill it, have the other nodes send every object again.</source>
        <translation>Чтобы заполнить её, отправьте все объекты повторно с других узлов.</translation>
    </message>
    <message>
        <source>What has happened to it?</source>
        <translation>Что произошло с базой?</translation>
    </message>
    <message>
        <source>{file} is a backup of “{theirs}”, but this home is “{ours}”</source>
        <translation>{file} — резервная копия узла «{theirs}», а здесь работает «{ours}»</translation>
    </message>
    <message>
        <source>Add a table</source>
        <translation>Добавить таблицу</translation>
    </message>
    <message>
        <source>Add a value</source>
        <translation>Добавить значение</translation>
    </message>
    <message>
        <source>Add it to that table in the type&apos;s settings, and retry.</source>
        <translation>Добавьте его в эту таблицу в настройках типа и повторите.</translation>
    </message>
    <message>
        <source>An object that ceases to meet it is deleted here</source>
        <translation>Объект, который перестал подходить под условие, здесь удаляется</translation>
    </message>
    <message>
        <source>An object that ceases to meet it is withdrawn</source>
        <translation>Объект, который перестал подходить под условие, удаляется у получателя</translation>
    </message>
    <message>
        <source>Check the name in the type&apos;s settings. If the field may be absent, write ({field} or 0).</source>
        <translation>Проверьте имя в настройках типа. Если поля может не быть, напишите ({field} or 0).</translation>
    </message>
    <message>
        <source>Computed on receiving</source>
        <translation>Вычислять при получении</translation>
    </message>
    <message>
        <source>Computed on sending</source>
        <translation>Вычислять при отправке</translation>
    </message>
    <message>
        <source>Correct the object, or the expression in the type&apos;s settings, and retry.</source>
        <translation>Исправьте объект или выражение в настройках типа и повторите.</translation>
    </message>
    <message>
        <source>Default values</source>
        <translation>Значения по умолчанию</translation>
    </message>
    <message>
        <source>Field in the exchange = expression</source>
        <translation>Поле в обмене = выражение</translation>
    </message>
    <message>
        <source>For fields that come in empty, or not at all</source>
        <translation>Для полей, которые пришли пустыми или не пришли вовсе</translation>
    </message>
    <message>
        <source>Local field = expression: Товары.Сумма = Количество * Цена</source>
        <translation>Поле здесь = выражение: Товары.Сумма = Количество * Цена</translation>
    </message>
    <message>
        <source>Local value = value in the exchange</source>
        <translation>Значение здесь = значение в обмене</translation>
    </message>
    <message>
        <source>Not sent: it does not meet the type&apos;s condition</source>
        <translation>Не отправлено: не подходит под отбор типа</translation>
    </message>
    <message>
        <source>Not taken: it does not meet the type&apos;s condition</source>
        <translation>Не загружено: не подходит под отбор типа</translation>
    </message>
    <message>
        <source>Receive only if</source>
        <translation>Отбор при получении</translation>
    </message>
    <message>
        <source>Send only if</source>
        <translation>Отбор при отправке</translation>
    </message>
    <message>
        <source>Tables of values</source>
        <translation>Соответствие значений</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>Значения</translation>
    </message>
    <message>
        <source>{0} and {1} are computed from each other</source>
        <translation>{0} и {1} вычисляются друг из друга</translation>
    </message>
    <message>
        <source>{0} calls {1}, which is no function</source>
        <translation>{0}: функции {1} нет</translation>
    </message>
    <message>
        <source>{0} calls {1}, which is no function: is it {2}?</source>
        <translation>{0}: функции {1} нет. Возможно, {2}?</translation>
    </message>
    <message>
        <source>{0} ends too soon</source>
        <translation>{0}: выражение не закончено</translation>
    </message>
    <message>
        <source>{0} gives {1} the wrong arguments</source>
        <translation>{0}: неверные параметры функции {1}</translation>
    </message>
    <message>
        <source>{0} has a mistake at character {1}: {2}</source>
        <translation>{0}: ошибка в позиции {1}: {2}</translation>
    </message>
    <message>
        <source>{0} is nested too deeply</source>
        <translation>{0}: слишком глубокая вложенность</translation>
    </message>
    <message>
        <source>{0} is no field&apos;s name</source>
        <translation>{0}: это не имя поля</translation>
    </message>
    <message>
        <source>{0} may not use {1}</source>
        <translation>{0}: нельзя использовать {1}</translation>
    </message>
    <message>
        <source>{place} divides by zero</source>
        <translation>Деление на ноль в {place}</translation>
    </message>
    <message>
        <source>{place} gives too large a result</source>
        <translation>Слишком большой результат в {place}</translation>
    </message>
    <message>
        <source>{place} got a kind of value that it cannot work with</source>
        <translation>Значение неподходящего типа в {place}</translation>
    </message>
    <message>
        <source>{place} needs a number, and got “{value}”</source>
        <translation>Для {place} нужно число, а получено «{value}»</translation>
    </message>
    <message>
        <source>{place} needs the field {field}, which the object lacks</source>
        <translation>Для {place} нужно поле {field}, а у объекта его нет</translation>
    </message>
    <message>
        <source>“{value}” is not in the table of values of {field}</source>
        <translation>Значения «{value}» нет в таблице соответствия поля {field}</translation>
    </message>
    <message>
        <source>A row has been changed in a table without a key, so it cannot be found here</source>
        <translation>Изменена строка таблицы без ключа, поэтому найти её здесь нельзя</translation>
    </message>
    <message>
        <source>For events without a schema. Column = decimal(2), date, timestamp_us…</source>
        <translation>Только для событий без схемы. Столбец = decimal(2), date, timestamp_us…</translation>
    </message>
    <message>
        <source>Give that table a primary key, or name its key in Debezium&apos;s message.key.columns.</source>
        <translation>Задайте этой таблице первичный ключ или укажите ключ в параметре Debezium message.key.columns.</translation>
    </message>
    <message>
        <source>It is kept exactly as it came. Check the channel&apos;s topic and types of columns and retry, or discard the message.</source>
        <translation>Оно сохранено в том виде, в каком пришло. Проверьте топик и типы столбцов в настройках канала и повторите или отбросьте сообщение.</translation>
    </message>
    <message>
        <source>Nothing was deleted here. Empty the table here too if that is right, then discard this message, and the later ones go on.</source>
        <translation>Здесь ничего не удалено. Если нужно, очистите таблицу и здесь, затем отбросьте это сообщение, и следующие пойдут дальше.</translation>
    </message>
    <message>
        <source>Nothing would change</source>
        <translation>Ничего не изменится</translation>
    </message>
    <message>
        <source>The message is not a change event of Debezium in JSON: {reason}</source>
        <translation>Сообщение не является событием изменения Debezium в формате JSON: {reason}</translation>
    </message>
    <message>
        <source>The source table has been emptied with TRUNCATE</source>
        <translation>Исходная таблица очищена командой TRUNCATE</translation>
    </message>
    <message>
        <source>Types of columns</source>
        <translation>Типы столбцов</translation>
    </message>
    <message>
        <source>What would change</source>
        <translation>Что изменится</translation>
    </message>
    <message>
        <source>a channel with this {0} can only receive</source>
        <translation>канал с таким значением {0} может только получать</translation>
    </message>
    <message>
        <source>{0} must be decimal(SCALE), date, json, or timestamp or time with _ms, _us or _ns</source>
        <translation>{0}: допустимы decimal(ТОЧНОСТЬ), date, json, а также timestamp или time с окончанием _ms, _us или _ns</translation>
    </message>
    <message>
        <source>A comparison reads what each system holds now, and changes nothing.</source>
        <translation>Сверка читает текущие данные каждой системы и ничего в них не меняет.</translation>
    </message>
    <message>
        <source>A handler at “{node}” treats these messages as events</source>
        <translation>Обработчик на узле «{node}» считает эти сообщения событиями</translation>
    </message>
    <message>
        <source>A message from “{node}” about a comparison is not understood</source>
        <translation>Не удалось разобрать сообщение узла «{node}» о сверке</translation>
    </message>
    <message>
        <source>Another comparison is running</source>
        <translation>Уже идёт другая сверка</translation>
    </message>
    <message>
        <source>Another node becomes known once both have been connected to the same hub or Kafka.</source>
        <translation>Другой узел появится, когда оба подключатся к одному хабу или Kafka.</translation>
    </message>
    <message>
        <source>Check how its name is spelt, and its direction in the settings.</source>
        <translation>Проверьте имя типа и его направление в настройках.</translation>
    </message>
    <message>
        <source>Check that the exchange is running there.</source>
        <translation>Проверьте, запущен ли там обмен.</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>Сверка</translation>
    </message>
    <message>
        <source>Compare now</source>
        <translation>Сверить сейчас</translation>
    </message>
    <message>
        <source>Compare the systems by itself</source>
        <translation>Сверять системы автоматически</translation>
    </message>
    <message>
        <source>Comparing…</source>
        <translation>Идёт сверка…</translation>
    </message>
    <message>
        <source>Counting…</source>
        <translation>Подсчёт…</translation>
    </message>
    <message>
        <source>Decide which side is right, and repair from it.</source>
        <translation>Решите, на какой стороне данные верны, и исправьте по ней.</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>Расхождения</translation>
    </message>
    <message>
        <source>Equal</source>
        <translation>Совпадает</translation>
    </message>
    <message>
        <source>Every night, and after an event in which changes may have been lost</source>
        <translation>Каждую ночь и после событий, при которых могли потеряться изменения</translation>
    </message>
    <message>
        <source>Gone at “{node}”</source>
        <translation>Пропал на узле «{node}»</translation>
    </message>
    <message>
        <source>Hour of the nightly comparison</source>
        <translation>Час ночной сверки</translation>
    </message>
    <message>
        <source>If each message tells all about its object, declare the handler with whole_state=True.</source>
        <translation>Если каждое сообщение содержит объект целиком, объявите обработчик с whole_state=True.</translation>
    </message>
    <message>
        <source>If that node sends the type, compare at the node that receives it.</source>
        <translation>Если этот узел отправляет такой тип, выполните сверку на узле-получателе.</translation>
    </message>
    <message>
        <source>Last found equal, in what can be compared: {time}</source>
        <translation>Данные, доступные для сверки, последний раз совпали: {time}</translation>
    </message>
    <message>
        <source>Last found equal: {time}</source>
        <translation>Данные последний раз совпали: {time}</translation>
    </message>
    <message>
        <source>Left alone, as “{node}” does not send them: {count}</source>
        <translation>Останутся как есть, так как узел «{node}» их не отправляет: {count}</translation>
    </message>
    <message>
        <source>Left alone, as “{node}” never had them: {count}</source>
        <translation>Останутся как есть, так как на узле «{node}» их не было: {count}</translation>
    </message>
    <message>
        <source>Never reached “{node}”</source>
        <translation>Не поступал на узел «{node}»</translation>
    </message>
    <message>
        <source>No differences were found</source>
        <translation>Расхождений не найдено</translation>
    </message>
    <message>
        <source>No two nodes exchange the type {type}</source>
        <translation>Тип {type} не участвует в обмене между узлами</translation>
    </message>
    <message>
        <source>None is lost. A handler takes them, so fields are not compared</source>
        <translation>Потерь нет. Объекты принимает обработчик, поэтому поля не сверяются</translation>
    </message>
    <message>
        <source>Not everything could be compared</source>
        <translation>Сверить удалось не всё</translation>
    </message>
    <message>
        <source>Nothing could be compared</source>
        <translation>Сверить ничего не удалось</translation>
    </message>
    <message>
        <source>Objects read: {count}</source>
        <translation>Прочитано объектов: {count}</translation>
    </message>
    <message>
        <source>Queueing the repair…</source>
        <translation>Исправление ставится в очередь…</translation>
    </message>
    <message>
        <source>Repair</source>
        <translation>Исправить</translation>
    </message>
    <message>
        <source>Repair all…</source>
        <translation>Исправить все…</translation>
    </message>
    <message>
        <source>Repair from “{node}”: {create} to create, {change} to change, {delete} to delete</source>
        <translation>Исправление по данным «{node}»: создать — {create}, изменить — {change}, удалить — {delete}</translation>
    </message>
    <message>
        <source>Repair queued. {finding}</source>
        <translation>Исправление в очереди. {finding}</translation>
    </message>
    <message>
        <source>Repair the chosen…</source>
        <translation>Исправить выбранные…</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>Результат</translation>
    </message>
    <message>
        <source>Start the exchange here and there.</source>
        <translation>Запустите обмен на обоих узлах.</translation>
    </message>
    <message>
        <source>The Compare page lists them, and repairs them from the side that you name.</source>
        <translation>Они перечислены на странице «Сверка». Там же их можно исправить по данным той стороны, которую вы укажете.</translation>
    </message>
    <message>
        <source>The comparison was cancelled</source>
        <translation>Сверка отменена</translation>
    </message>
    <message>
        <source>The hub does not let “{node}” receive this type</source>
        <translation>Хаб не разрешает узлу «{node}» получать этот тип</translation>
    </message>
    <message>
        <source>The other nodes are made equal to it, through the ordinary queues.</source>
        <translation>Остальные узлы будут приведены в соответствие с ней через обычные очереди.</translation>
    </message>
    <message>
        <source>The repair is queued</source>
        <translation>Исправление поставлено в очередь</translation>
    </message>
    <message>
        <source>The system of “{node}” cannot list these objects</source>
        <translation>Система узла «{node}» не выдаёт список этих объектов</translation>
    </message>
    <message>
        <source>The systems agree</source>
        <translation>Данные в системах совпадают</translation>
    </message>
    <message>
        <source>The systems are compared again once it has been carried out.</source>
        <translation>После его выполнения сверка повторится.</translation>
    </message>
    <message>
        <source>The systems have not been compared yet</source>
        <translation>Сверка ещё не выполнялась</translation>
    </message>
    <message>
        <source>The systems have not been found equal yet</source>
        <translation>Сверка ещё ни разу не подтвердила совпадение данных</translation>
    </message>
    <message>
        <source>The systems were compared and found equal</source>
        <translation>Сверка выполнена, расхождений нет</translation>
    </message>
    <message>
        <source>There is no other node to compare with</source>
        <translation>Нет другого узла, с которым можно свериться</translation>
    </message>
    <message>
        <source>To change: {count}</source>
        <translation>Будет изменено: {count}</translation>
    </message>
    <message>
        <source>To create: {count}</source>
        <translation>Будет создано: {count}</translation>
    </message>
    <message>
        <source>To delete: {count}</source>
        <translation>Будет удалено: {count}</translation>
    </message>
    <message>
        <source>Types that are not compared</source>
        <translation>Типы, которые не сверяются</translation>
    </message>
    <message>
        <source>Until then, a difference cannot be told from a change on its way. Check that its channel is not paused, and compare again later.</source>
        <translation>Пока это так, расхождение не отличить от изменения в пути. Проверьте, не приостановлен ли канал, и повторите сверку позже.</translation>
    </message>
    <message>
        <source>Update the program at both nodes.</source>
        <translation>Обновите программу на обоих узлах.</translation>
    </message>
    <message>
        <source>Wait until it has ended.</source>
        <translation>Дождитесь её окончания.</translation>
    </message>
    <message>
        <source>What differs</source>
        <translation>Расхождение</translation>
    </message>
    <message>
        <source>Which side is right?</source>
        <translation>На какой стороне данные верны?</translation>
    </message>
    <message>
        <source>on their way: {count}</source>
        <translation>в пути: {count}</translation>
    </message>
    <message numerus="yes">
        <source>{n} differences</source>
        <translation>
            <numerusform>{n} расхождение</numerusform>
            <numerusform>{n} расхождения</numerusform>
            <numerusform>{n} расхождений</numerusform>
        </translation>
    </message>
    <message>
        <source>“{node}” can be reached only while the exchange is running</source>
        <translation>Узел «{node}» доступен, только пока обмен запущен</translation>
    </message>
    <message>
        <source>“{node}” does not answer</source>
        <translation>Узел «{node}» не отвечает</translation>
    </message>
    <message>
        <source>“{node}” has not taken in all that is waiting for it</source>
        <translation>Узел «{node}» ещё не получил всё, что ему отправлено</translation>
    </message>
    <message>
        <source>“{node}” is an older version or another program, and cannot be compared</source>
        <translation>На узле «{node}» прежняя версия или другая программа, сверка с ним невозможна</translation>
    </message>
    <message>
        <source>Applied there</source>
        <translation>Там записано</translation>
    </message>
    <message>
        <source>Apply them</source>
        <translation>Применить</translation>
    </message>
    <message>
        <source>Backups are made only while the exchange runs, and if the settings call for them.</source>
        <translation>Копии создаются, только когда обмен запущен и они включены в настройках.</translation>
    </message>
    <message>
        <source>Checked at {time}.</source>
        <translation>Проверено {time}.</translation>
    </message>
    <message>
        <source>Every part answers, but see the remarks.</source>
        <translation>Всё отвечает, но есть замечания.</translation>
    </message>
    <message>
        <source>Exchange</source>
        <translation>Обмен</translation>
    </message>
    <message>
        <source>Failed there</source>
        <translation>Там ошибка</translation>
    </message>
    <message>
        <source>For a node that is gone for good. It is listed again if it gets in touch.</source>
        <translation>Для узла, которого больше нет. Если он выйдет на связь, то появится снова.</translation>
    </message>
    <message>
        <source>Has errors</source>
        <translation>Есть ошибки</translation>
    </message>
    <message>
        <source>If it should be, change the type&apos;s direction in the settings or give it a table, and retry.</source>
        <translation>Если тип нужен, измените в настройках его направление или укажите для него таблицу и повторите обработку.</translation>
    </message>
    <message>
        <source>In touch</source>
        <translation>На связи</translation>
    </message>
    <message>
        <source>It has not reported yet</source>
        <translation>Квитанций ещё не было</translation>
    </message>
    <message>
        <source>It is an older version or another program, and reports nothing back.</source>
        <translation>Это прежняя версия или другая программа: квитанций она не присылает.</translation>
    </message>
    <message>
        <source>Last contact</source>
        <translation>Был на связи</translation>
    </message>
    <message>
        <source>Last contact: {time}</source>
        <translation>Был на связи: {time}</translation>
    </message>
    <message>
        <source>No message of the type {type} has been passed over</source>
        <translation>Пропущенных сообщений типа {type} нет</translation>
    </message>
    <message>
        <source>No node named “{node}” has been heard from</source>
        <translation>Узел «{node}» не выходил на связь</translation>
    </message>
    <message>
        <source>No receipts</source>
        <translation>Без квитанций</translation>
    </message>
    <message>
        <source>No recent word from {nodes}</source>
        <translation>Давно нет связи с узлом: {nodes}</translation>
    </message>
    <message>
        <source>No word of it from {nodes}</source>
        <translation>Нет квитанции от: {nodes}</translation>
    </message>
    <message>
        <source>No failures or waits among those received</source>
        <translation>Среди полученных нет ни ошибок, ни ожидающих</translation>
    </message>
    <message>
        <source>Not known</source>
        <translation>Неизвестно</translation>
    </message>
    <message>
        <source>Not taken there</source>
        <translation>Там не принято</translation>
    </message>
    <message>
        <source>Nothing has failed, but not all may have been applied there.</source>
        <translation>Ошибок нет, но там может быть записано не всё.</translation>
    </message>
    <message>
        <source>Once the settings take the type</source>
        <translation>После того как приём типа включён в настройках</translation>
    </message>
    <message>
        <source>Other node</source>
        <translation>Другой узел</translation>
    </message>
    <message>
        <source>Our messages at “{node}”</source>
        <translation>Наши сообщения в узле «{node}»</translation>
    </message>
    <message>
        <source>Our messages there</source>
        <translation>Наши сообщения там</translation>
    </message>
    <message>
        <source>Our messages wait at {nodes}</source>
        <translation>Наши сообщения отложены в узле: {nodes}</translation>
    </message>
    <message>
        <source>Passed over</source>
        <translation>Пропущено</translation>
    </message>
    <message>
        <source>Passed over, because the settings do not take these types</source>
        <translation>Пропущено: по настройкам эти типы не принимаются</translation>
    </message>
    <message>
        <source>Sent on</source>
        <translation>Отправлено</translation>
    </message>
    <message>
        <source>Show the messages</source>
        <translation>Показать сообщения</translation>
    </message>
    <message>
        <source>Silent</source>
        <translation>Не на связи</translation>
    </message>
    <message>
        <source>Superseded there</source>
        <translation>Там заменено</translation>
    </message>
    <message>
        <source>System down</source>
        <translation>Система недоступна</translation>
    </message>
    <message>
        <source>Take off the list</source>
        <translation>Убрать из списка</translation>
    </message>
    <message>
        <source>The Overview lists them, and so does the command “status”.</source>
        <translation>Их показывают страница «Обзор» и команда status.</translation>
    </message>
    <message>
        <source>The last backup is old: it was made on {time}</source>
        <translation>Последняя резервная копия устарела: она создана {time}</translation>
    </message>
    <message>
        <source>The node “{node}” was taken off the list</source>
        <translation>Узел «{node}» убран из списка</translation>
    </message>
    <message>
        <source>The period ends before it starts</source>
        <translation>Конец периода раньше его начала</translation>
    </message>
    <message>
        <source>The system is down at {nodes}</source>
        <translation>Недоступна система узла: {nodes}</translation>
    </message>
    <message>
        <source>Troubles in the exchange: {count}</source>
        <translation>Проблем в обмене: {count}</translation>
    </message>
    <message>
        <source>Waits</source>
        <translation>Есть отложенные</translation>
    </message>
    <message>
        <source>Waits there</source>
        <translation>Там ожидает</translation>
    </message>
    <message>
        <source>answered {when}</source>
        <translation>ответ получен {when}</translation>
    </message>
    <message>
        <source>An Excel file with what was sent, applied and failed, and what differs.</source>
        <translation>Файл Excel: сколько отправлено и записано, какие были ошибки и в чём расхождения.</translation>
    </message>
    <message>
        <source>Applied</source>
        <translation>Записано</translation>
    </message>
    <message>
        <source>Applied, here and at the nodes that report back</source>
        <translation>Записано здесь и в узлах, присылающих квитанции</translation>
    </message>
    <message>
        <source>Compared</source>
        <translation>Дата сверки</translation>
    </message>
    <message>
        <source>Comparison</source>
        <translation>Сверка</translation>
    </message>
    <message>
        <source>Differences: {count}</source>
        <translation>Расхождений: {count}</translation>
    </message>
    <message>
        <source>End of the period</source>
        <translation>Конец периода</translation>
    </message>
    <message>
        <source>Exchange report {day}.xlsx</source>
        <translation>Отчёт об обмене {day}.xlsx</translation>
    </message>
    <message>
        <source>Exchange report: {nodes}</source>
        <translation>Отчёт об обмене: {nodes}</translation>
    </message>
    <message>
        <source>Failed, and dealt with since</source>
        <translation>Была ошибка, но уже разобрана</translation>
    </message>
    <message>
        <source>First day</source>
        <translation>Начало</translation>
    </message>
    <message>
        <source>First node</source>
        <translation>Первый узел</translation>
    </message>
    <message>
        <source>It is there</source>
        <translation>Объект есть</translation>
    </message>
    <message>
        <source>Last compared</source>
        <translation>Последняя сверка</translation>
    </message>
    <message>
        <source>Last contact with “{node}”</source>
        <translation>Узел «{node}» был на связи</translation>
    </message>
    <message>
        <source>Last contact with “{node}”, which does not report back</source>
        <translation>Узел «{node}» (квитанций не присылает) был на связи</translation>
    </message>
    <message>
        <source>Last day</source>
        <translation>Конец</translation>
    </message>
    <message>
        <source>Last time</source>
        <translation>Последний раз</translation>
    </message>
    <message>
        <source>Messages of the period</source>
        <translation>Сообщения за период</translation>
    </message>
    <message>
        <source>No such object</source>
        <translation>Объекта нет</translation>
    </message>
    <message>
        <source>Nothing calls for the operator</source>
        <translation>Вмешательство оператора не требуется</translation>
    </message>
    <message>
        <source>Objects that differ or are missing</source>
        <translation>Объектов различается или отсутствует</translation>
    </message>
    <message>
        <source>Objects there</source>
        <translation>Объектов в нём</translation>
    </message>
    <message>
        <source>Outcome</source>
        <translation>Результат</translation>
    </message>
    <message>
        <source>Receiver</source>
        <translation>Получатель</translation>
    </message>
    <message>
        <source>Report for a period</source>
        <translation>Отчёт за период</translation>
    </message>
    <message>
        <source>Report for a period…</source>
        <translation>Отчёт за период…</translation>
    </message>
    <message>
        <source>Save the report</source>
        <translation>Сохранить отчёт</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>Сохранить…</translation>
    </message>
    <message>
        <source>Second node</source>
        <translation>Второй узел</translation>
    </message>
    <message>
        <source>Start of the period</source>
        <translation>Начало периода</translation>
    </message>
    <message>
        <source>Still failed</source>
        <translation>Ошибка не устранена</translation>
    </message>
    <message>
        <source>Still waiting</source>
        <translation>Ещё ожидает</translation>
    </message>
    <message>
        <source>Summary</source>
        <translation>Итоги</translation>
    </message>
    <message>
        <source>Superseded or discarded</source>
        <translation>Заменено или отброшено</translation>
    </message>
    <message>
        <source>The figures are incomplete: finished messages were deleted up to</source>
        <translation>Данные неполные: завершённые сообщения удалены по</translation>
    </message>
    <message>
        <source>The report was saved as {file}</source>
        <translation>Отчёт сохранён в {file}</translation>
    </message>
    <message>
        <source>The sides have not been compared</source>
        <translation>Сверка не проводилась</translation>
    </message>
    <message>
        <source>The sides were found equal</source>
        <translation>Данные сторон совпали</translation>
    </message>
    <message>
        <source>Their sheet is cut short. Its rows</source>
        <translation>Лист расхождений неполный. Строк на нём</translation>
    </message>
    <message>
        <source>Types or nodes that could not be compared</source>
        <translation>Типов или узлов, которые не удалось сверить</translation>
    </message>
    <message>
        <source>Value there</source>
        <translation>Значение в нём</translation>
    </message>
    <message>
        <source>What to do</source>
        <translation>Что делать</translation>
    </message>
    <message>
        <source>When this report was made</source>
        <translation>На момент создания отчёта</translation>
    </message>
    <message>
        <source>yyyy-mm-dd hh:mm</source>
        <translation>dd.mm.yyyy hh:mm</translation>
    </message>
    <message>
        <source>A row for each set of their values</source>
        <translation>По строке на каждое сочетание их значений</translation>
    </message>
    <message>
        <source>Add that type to the types to send, or send the register&apos;s rows as a type of their own.</source>
        <translation>Добавьте этот тип в выгружаемые или выгружайте строки регистра как отдельный тип.</translation>
    </message>
    <message>
        <source>Check the values to which it is limited. For prices, choose the kind of price.</source>
        <translation>Проверьте отбор. Для цен укажите вид цены.</translation>
    </message>
    <message>
        <source>Choose an accumulation register of balances, or a periodic information register.</source>
        <translation>Выберите регистр накопления с видом «Остатки» или периодический регистр сведений.</translation>
    </message>
    <message>
        <source>Dimension = values; a reference is its GUID</source>
        <translation>Измерение = значения; для ссылки укажите GUID</translation>
    </message>
    <message>
        <source>Dimensions</source>
        <translation>Измерения</translation>
    </message>
    <message>
        <source>Each time, 1C lists all objects of the types to send. 0 means never</source>
        <translation>Каждый раз 1С перечисляет все объекты выгружаемых типов. 0 — не сверять</translation>
    </message>
    <message>
        <source>Field = expression, for each type</source>
        <translation>Для каждого типа: реквизит = выражение</translation>
    </message>
    <message>
        <source>Field = resource. If empty, the rows are sent as a type of their own</source>
        <translation>Поле = ресурс. Если не заполнено, строки выгружаются как отдельный тип</translation>
    </message>
    <message>
        <source>Fields added to the dimension&apos;s object</source>
        <translation>Поля, добавляемые к объекту измерения</translation>
    </message>
    <message>
        <source>Filled in before a write</source>
        <translation>Заполнение перед записью</translation>
    </message>
    <message>
        <source>Give the register&apos;s field another name.</source>
        <translation>Назовите поле регистра иначе.</translation>
    </message>
    <message>
        <source>Only these values</source>
        <translation>Отбор</translation>
    </message>
    <message>
        <source>Prices and stock</source>
        <translation>Цены и остатки</translation>
    </message>
    <message>
        <source>Read it whole every, seconds</source>
        <translation>Перечитывать целиком каждые, секунд</translation>
    </message>
    <message>
        <source>Register</source>
        <translation>Регистр</translation>
    </message>
    <message>
        <source>The dimension {field} of {type} does not refer to a type that is sent</source>
        <translation>Измерение {field} регистра {type} не ссылается на выгружаемый тип</translation>
    </message>
    <message>
        <source>The register of “{name}” has records, but its settings leave all of them out</source>
        <translation>В регистре для «{name}» есть записи, но ни одна не подходит под настройки</translation>
    </message>
    <message>
        <source>Without a plan, compare versions every, seconds</source>
        <translation>Без плана обмена сверять версии каждые, секунд</translation>
    </message>
    <message>
        <source>{0} is needed with {1}</source>
        <translation>При заданном {1} нужно заполнить {0}</translation>
    </message>
    <message>
        <source>{0} needs exactly one of {1}</source>
        <translation>Для {0} нужно ровно одно значение в {1}</translation>
    </message>
    <message>
        <source>{type} has a field “{field}” already</source>
        <translation>У {type} уже есть реквизит «{field}»</translation>
    </message>
    <message>
        <source>{type} has neither balances nor latest values</source>
        <translation>У {type} нет ни остатков, ни среза последних</translation>
    </message>
    <message>
        <source>Differences between the systems: {count}</source>
        <translation>Расхождений между системами: {count}</translation>
    </message>
    <message>
        <source>No difference so far, but not all types have been compared</source>
        <translation>Расхождений пока нет, но сверены не все типы</translation>
    </message>
    <message>
        <source>I am sure that the local system was not restored as well</source>
        <translation>Локальная система точно не восстанавливалась из копии</translation>
    </message>
    <message>
        <source>A system of another kind cannot be the same one: its objects have other ids</source>
        <translation>Система другого вида не может быть той же самой: у её объектов другие идентификаторы</translation>
    </message>
    <message>
        <source>Answer that it is another one, or change the settings back.</source>
        <translation>Ответьте, что это другая база, или верните прежние настройки.</translation>
    </message>
    <message>
        <source>Before: {was}
Now: {now}</source>
        <translation>Было: {was}
Стало: {now}</translation>
    </message>
    <message>
        <source>It was {was}, and is {now} now. This node is paused, because its ID map could lead to the wrong objects. Answer on the Upkeep page, or run “exchange-operator system go-ahead” with “--same” if the database has only moved, or with “--other” if it is another one.</source>
        <translation>Было: {was}, стало: {now}. Узел приостановлен: его таблица соответствий может указывать не на те объекты. Ответьте на странице «Обслуживание» или выполните «exchange-operator system go-ahead» с ключом «--same», если база только переехала, или «--other», если она другая.</translation>
    </message>
    <message>
        <source>The local system has been changed in the settings. Is it the same database?</source>
        <translation>В настройках изменена локальная система. Это та же база?</translation>
    </message>
    <message>
        <source>A Standard Webhooks signature</source>
        <translation>Подпись Standard Webhooks</translation>
    </message>
    <message>
        <source>A bearer token</source>
        <translation>Токен Bearer</translation>
    </message>
    <message>
        <source>A deletion is shown by</source>
        <translation>Признак удаления</translation>
    </message>
    <message>
        <source>A failure is also shown by</source>
        <translation>Другие признаки ошибки</translation>
    </message>
    <message>
        <source>A key in a header</source>
        <translation>Ключ в заголовке</translation>
    </message>
    <message>
        <source>A key in the address, at {secret}</source>
        <translation>Ключ в адресе, на месте {secret}</translation>
    </message>
    <message>
        <source>A key in the query</source>
        <translation>Ключ в параметрах запроса</translation>
    </message>
    <message>
        <source>A poll was asked for: {types}</source>
        <translation>Запрошен опрос: {types}</translation>
    </message>
    <message>
        <source>A sample of {type}</source>
        <translation>Образец данных: {type}</translation>
    </message>
    <message>
        <source>A user and a password</source>
        <translation>Пользователь и пароль</translation>
    </message>
    <message>
        <source>A value may hold {from}, {to}, {day} or {cursor}</source>
        <translation>В значении можно указать {from}, {to}, {day} или {cursor}</translation>
    </message>
    <message>
        <source>A webhook was refused: it is larger than {limit} MB</source>
        <translation>Вебхук отклонён: он больше {limit} МБ</translation>
    </message>
    <message>
        <source>A webhook was refused: its secret or signature is wrong or too old</source>
        <translation>Вебхук отклонён: секрет или подпись неверны либо устарели</translation>
    </message>
    <message>
        <source>Add one in the system&apos;s settings, then retry.</source>
        <translation>Добавьте его в настройках системы и повторите.</translation>
    </message>
    <message>
        <source>Add them in the system&apos;s settings.</source>
        <translation>Добавьте их в настройках системы.</translation>
    </message>
    <message>
        <source>After the service&apos;s address. If empty, no polling</source>
        <translation>После адреса сервиса. Если пусто, опроса нет</translation>
    </message>
    <message>
        <source>After the service&apos;s address. {id} and {field} stand for the object&apos;s values</source>
        <translation>После адреса сервиса. Вместо {id} и {field} подставляются значения объекта</translation>
    </message>
    <message>
        <source>All of it</source>
        <translation>Всё целиком</translation>
    </message>
    <message>
        <source>An HMAC-SHA256 signature of the body</source>
        <translation>Подпись тела HMAC-SHA256</translation>
    </message>
    <message>
        <source>An object of {type} has no id in “{field}”</source>
        <translation>У объекта {type} нет идентификатора в поле «{field}»</translation>
    </message>
    <message>
        <source>Any address but 127.0.0.1 needs a certificate</source>
        <translation>Для любого адреса, кроме 127.0.0.1, нужен сертификат</translation>
    </message>
    <message>
        <source>By its address or its cursor</source>
        <translation>Её адрес или курсор</translation>
    </message>
    <message>
        <source>Callers prove themselves by</source>
        <translation>Проверка отправителя</translation>
    </message>
    <message>
        <source>Check the resource&apos;s paths. If the object was deleted there, unlink it in the ID map and retry, and it is created again.</source>
        <translation>Проверьте пути ресурса. Если объект там удалён, удалите его связь в таблице соответствий и повторите: он будет создан заново.</translation>
    </message>
    <message>
        <source>Copy it whole from the service. It usually begins with whsec_.</source>
        <translation>Скопируйте его из сервиса целиком. Обычно он начинается с whsec_.</translation>
    </message>
    <message>
        <source>Create it in the service?</source>
        <translation>Создать его в сервисе?</translation>
    </message>
    <message>
        <source>Creating</source>
        <translation>Создание</translation>
    </message>
    <message>
        <source>Deleting</source>
        <translation>Удаление</translation>
    </message>
    <message>
        <source>Due now</source>
        <translation>Сейчас</translation>
    </message>
    <message>
        <source>Enter its id in the service.</source>
        <translation>Введите его идентификатор в сервисе.</translation>
    </message>
    <message>
        <source>Fetch a sample in the system&apos;s settings to see what the service answers. Work goes on by itself afterwards.</source>
        <translation>Получите образец в настройках системы и посмотрите, что отвечает сервис. После исправления обмен продолжится автоматически.</translation>
    </message>
    <message>
        <source>Fetch a sample in the system&apos;s settings, and pick the id. Then retry.</source>
        <translation>Получите образец в настройках системы, укажите идентификатор и повторите.</translation>
    </message>
    <message>
        <source>Fetch a sample in the system&apos;s settings, and pick the list. Then retry.</source>
        <translation>Получите образец в настройках системы, укажите список и повторите.</translation>
    </message>
    <message>
        <source>Fetch a sample…</source>
        <translation>Получить образец…</translation>
    </message>
    <message>
        <source>Fetching a sample</source>
        <translation>Получение образца</translation>
    </message>
    <message>
        <source>Field = the type whose id it holds</source>
        <translation>Поле = тип, идентификатор которого в нём хранится</translation>
    </message>
    <message>
        <source>Field = value</source>
        <translation>Поле = значение</translation>
    </message>
    <message>
        <source>Field for {cursor}</source>
        <translation>Поле для {cursor}</translation>
    </message>
    <message>
        <source>Field with the version</source>
        <translation>Поле с версией</translation>
    </message>
    <message>
        <source>Fields of the id</source>
        <translation>Поля идентификатора</translation>
    </message>
    <message>
        <source>Fields to exchange</source>
        <translation>Поля для обмена</translation>
    </message>
    <message>
        <source>First page&apos;s number</source>
        <translation>Номер первой страницы</translation>
    </message>
    <message>
        <source>For polling and writing. Webhooks need none</source>
        <translation>Для опроса и записи. Вебхукам не нужен</translation>
    </message>
    <message>
        <source>Further headers</source>
        <translation>Дополнительные заголовки</translation>
    </message>
    <message>
        <source>Give that call a path in the system&apos;s settings, then retry. If the service is not to be told, discard the message.</source>
        <translation>Укажите путь этого вызова в настройках системы и повторите. Если сообщать сервису не нужно, отбросьте сообщение.</translation>
    </message>
    <message>
        <source>Have the data or the path corrected, then retry.</source>
        <translation>Исправьте данные или путь и повторите.</translation>
    </message>
    <message>
        <source>Idempotency header</source>
        <translation>Заголовок идемпотентности</translation>
    </message>
    <message>
        <source>If empty, all</source>
        <translation>Если пусто, все</translation>
    </message>
    <message>
        <source>If empty, at the top</source>
        <translation>Если пусто, на верхнем уровне</translation>
    </message>
    <message>
        <source>If it came from the service, enter the same webhook secret on both sides, and check this computer&apos;s clock.</source>
        <translation>Если он пришёл от сервиса, задайте один и тот же секрет вебхуков с обеих сторон и проверьте часы этого компьютера.</translation>
    </message>
    <message>
        <source>If it is there after all, the service will have it twice.</source>
        <translation>Если он там всё же есть, в сервисе появится дубль.</translation>
    </message>
    <message>
        <source>In place of the interval: 30 6 * * * is at 6:30</source>
        <translation>Вместо интервала: 30 6 * * * означает «в 6:30»</translation>
    </message>
    <message>
        <source>It is kept. Show it to whoever runs the service.</source>
        <translation>Данные сохранены. Покажите их администратору сервиса.</translation>
    </message>
    <message>
        <source>It is looked for again shortly.</source>
        <translation>Скоро поиск будет повторён.</translation>
    </message>
    <message>
        <source>It is not there…</source>
        <translation>Его там нет…</translation>
    </message>
    <message>
        <source>It is sent once that is known. If a message is in doubt, settle that first.</source>
        <translation>Он будет отправлен, когда это выяснится. Если есть сообщение под вопросом, сначала разберите его.</translation>
    </message>
    <message>
        <source>It is there…</source>
        <translation>Он там есть…</translation>
    </message>
    <message>
        <source>Its highest value so far is asked from, such as updated_at</source>
        <translation>Запрос идёт от его наибольшего значения. Например, updated_at</translation>
    </message>
    <message>
        <source>Last poll</source>
        <translation>Последний опрос</translation>
    </message>
    <message>
        <source>Last webhook</source>
        <translation>Последний вебхук</translation>
    </message>
    <message>
        <source>Last webhook…</source>
        <translation>Последний вебхук…</translation>
    </message>
    <message>
        <source>Login</source>
        <translation>Способ входа</translation>
    </message>
    <message>
        <source>Method</source>
        <translation>Метод</translation>
    </message>
    <message>
        <source>Most calls a second</source>
        <translation>Вызовов в секунду, не более</translation>
    </message>
    <message>
        <source>Most webhooks a second</source>
        <translation>Вебхуков в секунду, не более</translation>
    </message>
    <message>
        <source>Next poll</source>
        <translation>Следующий опрос</translation>
    </message>
    <message>
        <source>No login</source>
        <translation>Без входа</translation>
    </message>
    <message>
        <source>No webhook has come for {type} yet</source>
        <translation>Для {type} ещё не пришло ни одного вебхука</translation>
    </message>
    <message>
        <source>Nothing was sent there. If the service has moved, enter its new address in the settings. If that value is a cursor, name its parameter there.</source>
        <translation>Туда ничего не отправлено. Если сервис переехал, укажите в настройках его новый адрес. Если это значение — курсор, укажите там его параметр.</translation>
    </message>
    <message>
        <source>OAuth client credentials</source>
        <translation>OAuth (client credentials)</translation>
    </message>
    <message>
        <source>One, or such as day and till</source>
        <translation>Одно или несколько, например день и касса</translation>
    </message>
    <message>
        <source>Only if the service documents one, such as Idempotency-Key</source>
        <translation>Только если он описан в документации сервиса, например Idempotency-Key</translation>
    </message>
    <message>
        <source>Parameter for a page&apos;s cursor</source>
        <translation>Параметр курсора страницы</translation>
    </message>
    <message>
        <source>Parameter for a page&apos;s number</source>
        <translation>Параметр номера страницы</translation>
    </message>
    <message>
        <source>Parameter for an offset</source>
        <translation>Параметр смещения</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>Параметры</translation>
    </message>
    <message>
        <source>Past days to ask for again</source>
        <translation>Сколько прошлых дней запрашивать снова</translation>
    </message>
    <message>
        <source>Path</source>
        <translation>Путь</translation>
    </message>
    <message>
        <source>Poll from the start?</source>
        <translation>Опросить с начала?</translation>
    </message>
    <message>
        <source>Poll from the start…</source>
        <translation>Опросить с начала…</translation>
    </message>
    <message>
        <source>Poll now</source>
        <translation>Опросить сейчас</translation>
    </message>
    <message>
        <source>Polling</source>
        <translation>Опрос</translation>
    </message>
    <message>
        <source>Polls and webhooks…</source>
        <translation>Опросы и вебхуки…</translation>
    </message>
    <message>
        <source>Reading one object</source>
        <translation>Чтение одного объекта</translation>
    </message>
    <message>
        <source>Resources</source>
        <translation>Ресурсы</translation>
    </message>
    <message>
        <source>Say whether it is there</source>
        <translation>Указать, есть ли он там</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>Расписание</translation>
    </message>
    <message>
        <source>Scope</source>
        <translation>Область доступа (scope)</translation>
    </message>
    <message>
        <source>Searching by fields</source>
        <translation>Поиск по полям</translation>
    </message>
    <message>
        <source>See a real reply or the last webhook, and pick the list and the id from it.</source>
        <translation>Посмотрите настоящий ответ или последний вебхук и укажите в нём список и идентификатор.</translation>
    </message>
    <message>
        <source>Select the list of objects, then the id&apos;s field. With Ctrl, several fields.</source>
        <translation>Выделите список объектов, затем поле идентификатора. С Ctrl — несколько полей.</translation>
    </message>
    <message>
        <source>Several objects have the same id</source>
        <translation>У нескольких объектов одинаковый идентификатор</translation>
    </message>
    <message>
        <source>Start from</source>
        <translation>Начать с</translation>
    </message>
    <message>
        <source>Start the exchange, and have the service send one.</source>
        <translation>Запустите обмен и отправьте вебхук из сервиса.</translation>
    </message>
    <message>
        <source>Such as /receipts. If empty, no webhook</source>
        <translation>Например, /receipts. Если пусто, вебхука нет</translation>
    </message>
    <message>
        <source>Such as data. If empty, at the top</source>
        <translation>Например, data. Если пусто, на верхнем уровне</translation>
    </message>
    <message>
        <source>Such as result.items. If empty, at the top</source>
        <translation>Например, result.items. Если пусто, на верхнем уровне</translation>
    </message>
    <message>
        <source>Such as updated_at. An older state that comes late is then ignored</source>
        <translation>Например, updated_at. Тогда запоздавшее старое состояние пропускается</translation>
    </message>
    <message>
        <source>Take only webhooks with</source>
        <translation>Отбор вебхуков</translation>
    </message>
    <message>
        <source>Take webhooks at</source>
        <translation>Адрес приёма вебхуков</translation>
    </message>
    <message>
        <source>The caller&apos;s user</source>
        <translation>Пользователь отправителя</translation>
    </message>
    <message>
        <source>The cursor and the last day are forgotten. Nothing unchanged is sent twice.</source>
        <translation>Курсор и последний день будут сброшены. То, что не изменилось, повторно не отправляется.</translation>
    </message>
    <message>
        <source>The cursor&apos;s overlap, seconds</source>
        <translation>Перекрытие курсора, секунд</translation>
    </message>
    <message>
        <source>The first cursor or day</source>
        <translation>Первый курсор или день</translation>
    </message>
    <message>
        <source>The header&apos;s name</source>
        <translation>Имя заголовка</translation>
    </message>
    <message>
        <source>The key&apos;s name</source>
        <translation>Имя ключа</translation>
    </message>
    <message>
        <source>The path {path} needs “{field}”, and the object has no such value that an address can hold</source>
        <translation>Для пути {path} нужно поле «{field}», а у объекта нет значения, пригодного для адреса</translation>
    </message>
    <message>
        <source>The resource {type} has no “{call}” call</source>
        <translation>У ресурса {type} не задан вызов «{call}»</translation>
    </message>
    <message>
        <source>The secret at the end of the path</source>
        <translation>Секрет в конце пути</translation>
    </message>
    <message>
        <source>The service does not find {type} {id}</source>
        <translation>Сервис не находит {type} {id}</translation>
    </message>
    <message>
        <source>The service may have created these, but gave no id. Look for each there.</source>
        <translation>Сервис мог создать эти объекты, но не сообщил идентификатор. Поищите там каждый из них.</translation>
    </message>
    <message>
        <source>The service may still be creating an object of {type}</source>
        <translation>Возможно, сервис ещё создаёт объект {type}</translation>
    </message>
    <message>
        <source>The web service has no resource for {type}</source>
        <translation>У веб-сервиса нет ресурса для {type}</translation>
    </message>
    <message>
        <source>The webhook secret is not one for Standard Webhooks</source>
        <translation>Секрет вебхуков не подходит для Standard Webhooks</translation>
    </message>
    <message>
        <source>The {type} in doubt is in the service, as {found}</source>
        <translation>Объект {type}, бывший под вопросом, есть в сервисе: {found}</translation>
    </message>
    <message>
        <source>The {type} in doubt is not in the service</source>
        <translation>Объекта {type}, бывшего под вопросом, в сервисе нет</translation>
    </message>
    <message>
        <source>There are no resources yet</source>
        <translation>Ресурсов пока нет</translation>
    </message>
    <message>
        <source>These are the objects</source>
        <translation>Это объекты</translation>
    </message>
    <message>
        <source>This is the id</source>
        <translation>Это идентификатор</translation>
    </message>
    <message>
        <source>This system is not a web service</source>
        <translation>Эта система — не веб-сервис</translation>
    </message>
    <message>
        <source>Token address</source>
        <translation>Адрес получения токена</translation>
    </message>
    <message>
        <source>Token, key or password</source>
        <translation>Токен, ключ или пароль</translation>
    </message>
    <message>
        <source>Updating</source>
        <translation>Изменение</translation>
    </message>
    <message>
        <source>User or client id</source>
        <translation>Пользователь или client id</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Значение</translation>
    </message>
    <message>
        <source>Web service</source>
        <translation>Веб-сервис</translation>
    </message>
    <message>
        <source>Webhook</source>
        <translation>Вебхук</translation>
    </message>
    <message>
        <source>Webhook secret</source>
        <translation>Секрет вебхуков</translation>
    </message>
    <message>
        <source>Webhook&apos;s path</source>
        <translation>Путь вебхука</translation>
    </message>
    <message>
        <source>What the service sends</source>
        <translation>Что присылает сервис</translation>
    </message>
    <message>
        <source>What the service sent about {type} has no objects at “{path}”</source>
        <translation>В данных сервиса о {type} нет объектов по пути «{path}»</translation>
    </message>
    <message>
        <source>What the service sent about {type} is neither JSON nor a form: {reason}</source>
        <translation>Данные сервиса о {type} — не JSON и не форма: {reason}</translation>
    </message>
    <message>
        <source>Where a reply reports an error</source>
        <translation>Где в ответе сообщается об ошибке</translation>
    </message>
    <message>
        <source>Where a webhook has the objects</source>
        <translation>Где в вебхуке объекты</translation>
    </message>
    <message>
        <source>Where the fields go</source>
        <translation>Куда помещать поля</translation>
    </message>
    <message>
        <source>Where the next page is named</source>
        <translation>Где указана следующая страница</translation>
    </message>
    <message>
        <source>Where the objects are</source>
        <translation>Где в ответе объекты</translation>
    </message>
    <message>
        <source>Where the reply has the new id</source>
        <translation>Где в ответе новый идентификатор</translation>
    </message>
    <message>
        <source>a list of {n}</source>
        <translation>список из {n}</translation>
    </message>
    <message>
        <source>only one of {0}, {1} and {2} can be set</source>
        <translation>можно задать только одно из полей {0}, {1} и {2}</translation>
    </message>
    <message>
        <source>{0} and {1} cannot hold {2}</source>
        <translation>в {0} и {1} нельзя указывать {2}</translation>
    </message>
    <message>
        <source>{0} and {1} in {2} go together</source>
        <translation>{0} и {1} в {2} задаются только вместе</translation>
    </message>
    <message>
        <source>{0} cannot be a header&apos;s name</source>
        <translation>{0} не может быть именем заголовка</translation>
    </message>
    <message>
        <source>{0} is needed for logging in, polling and writing</source>
        <translation>для входа, опроса и записи нужно заполнить {0}</translation>
    </message>
    <message>
        <source>{0} is needed where {1} is open to other computers</source>
        <translation>нужно заполнить {0}, если {1} открыт для других компьютеров</translation>
    </message>
    <message>
        <source>{0} is needed with this {1}</source>
        <translation>при таком значении {1} нужно заполнить {0}</translation>
    </message>
    <message>
        <source>{0} must be a day, such as {1}</source>
        <translation>в {0} нужна дата, например {1}</translation>
    </message>
    <message>
        <source>{0} must be a host and a port, such as {1}</source>
        <translation>в {0} нужны хост и порт, например {1}</translation>
    </message>
    <message>
        <source>{0} must be a path, such as {1}</source>
        <translation>в {0} нужен путь, например {1}</translation>
    </message>
    <message>
        <source>{0} must be a schedule, such as {1}</source>
        <translation>в {0} нужно расписание, например {1}</translation>
    </message>
    <message>
        <source>{0} must be the part of an address that follows {1}</source>
        <translation>в {0} нужна та часть адреса, которая идёт после {1}</translation>
    </message>
    <message>
        <source>{0} needs a value in its path, such as {1}</source>
        <translation>в пути {0} нужна подстановка, например {1}</translation>
    </message>
    <message>
        <source>{0} that share a {1} each need {2}</source>
        <translation>если у нескольких записей в {0} один {1}, каждой нужен {2}</translation>
    </message>
    <message>
        <source>{address} answers at {path}, but not with JSON</source>
        <translation>{address} отвечает по пути {path}, но не в формате JSON</translation>
    </message>
    <message>
        <source>{address} names a next page at another server, {host}</source>
        <translation>{address} указывает следующую страницу на другом сервере: {host}</translation>
    </message>
    <message>
        <source>{address} reports an error: {reason}</source>
        <translation>{address} сообщает об ошибке: {reason}</translation>
    </message>
    <message numerus="yes">
        <source>{n} objects are found</source>
        <translation>
            <numerusform>Найден {n} объект</numerusform>
            <numerusform>Найдено {n} объекта</numerusform>
            <numerusform>Найдено {n} объектов</numerusform>
        </translation>
    </message>
    <message>
        <source>{type} cannot be polled: {reason}</source>
        <translation>Не удаётся опросить {type}: {reason}</translation>
    </message>
    <message>
        <source>{type} {id} may be an object that the exchange has just created</source>
        <translation>{type} {id} может оказаться объектом, который только что создал обмен</translation>
    </message>
    <message>
        <source>1C has no such posted order to serve as the model</source>
        <translation>В 1С не найден проведённый заказ, который можно взять за образец</translation>
    </message>
    <message>
        <source>1C publishes no register of balances or prices</source>
        <translation>1С не публикует ни одного регистра остатков или цен</translation>
    </message>
    <message>
        <source>Balances and the latest prices are sent, not the register&apos;s movements.</source>
        <translation>Выгружаются остатки и действующие цены, а не движения регистра.</translation>
    </message>
    <message>
        <source>Choose “Separately for each” for at least one dimension.</source>
        <translation>Выберите «Отдельно по каждому значению» хотя бы для одного измерения.</translation>
    </message>
    <message>
        <source>Compare every, minutes</source>
        <translation>Сверять каждые, минут</translation>
    </message>
    <message>
        <source>Each time, 1C lists all objects of the ticked types: one call for every 5,000.</source>
        <translation>Каждый раз 1С перечисляет все объекты отмеченных типов: один запрос на каждые 5000.</translation>
    </message>
    <message>
        <source>Enter and post an order in 1C as the shop&apos;s orders should look, and give its whole number.</source>
        <translation>Введите и проведите в 1С заказ, какими должны быть заказы сайта, и укажите его полный номер.</translation>
    </message>
    <message>
        <source>Fill that in 1C, or choose another order. Its lines show which prices and stock to send.</source>
        <translation>Заполните его в 1С или выберите другой заказ. По его строкам определяется, какие цены и остатки выгружать.</translation>
    </message>
    <message>
        <source>Have the register added to the OData interface, and to the exchange plan.</source>
        <translation>Добавьте регистр в состав интерфейса OData и в план обмена.</translation>
    </message>
    <message>
        <source>Have them added to the OData interface.</source>
        <translation>Добавьте их в состав интерфейса OData.</translation>
    </message>
    <message>
        <source>Model order</source>
        <translation>Заказ-образец</translation>
    </message>
    <message>
        <source>None: find changes by comparing versions</source>
        <translation>Нет: искать изменения сверкой версий</translation>
    </message>
    <message>
        <source>Only the empty value</source>
        <translation>Только пустое значение</translation>
    </message>
    <message>
        <source>Only: {value}</source>
        <translation>Только: {value}</translation>
    </message>
    <message>
        <source>Prices and stock…</source>
        <translation>Цены и остатки…</translation>
    </message>
    <message>
        <source>Read it whole every, minutes</source>
        <translation>Перечитывать целиком каждые, минут</translation>
    </message>
    <message>
        <source>Ready mapping: {title}…</source>
        <translation>Готовые правила: {title}…</translation>
    </message>
    <message>
        <source>Send as fields of {type}</source>
        <translation>Выгружать как поля {type}</translation>
    </message>
    <message>
        <source>Sends products with prices and stock, and exchanges customers and orders. This replaces the settings of those types. The organisation, the warehouse, the kind of price and the other attributes of new orders are taken from the order that you choose.</source>
        <translation>Выгрузка номенклатуры с ценами и остатками, обмен контрагентами и заказами. Настройки этих типов будут заменены. Организация, склад, вид цены и другие реквизиты новых заказов берутся из выбранного заказа.</translation>
    </message>
    <message>
        <source>Separately for each</source>
        <translation>Отдельно по каждому значению</translation>
    </message>
    <message>
        <source>Sum over all</source>
        <translation>Суммировать по всем</translation>
    </message>
    <message>
        <source>The model order leaves {field} empty</source>
        <translation>В заказе-образце не заполнен реквизит {field}</translation>
    </message>
    <message>
        <source>The ready mapping needs {types}, which 1C does not publish</source>
        <translation>Для готовых правил обмена 1С должна публиковать {types}</translation>
    </message>
    <message>
        <source>The rows are sent as objects of the type “{name}”.</source>
        <translation>Строки выгружаются как объекты типа «{name}».</translation>
    </message>
    <message>
        <source>Trade Management 11</source>
        <translation>Управление торговлей 11</translation>
    </message>
    <message>
        <source>{0} belongs in {1}</source>
        <translation>{0} нужно задать в {1}</translation>
    </message>
    <message>
        <source>{number} of {date}</source>
        <translation>{number} от {date}</translation>
    </message>
    <message>
        <source>{type} gains these fields: {fields}.</source>
        <translation>У {type} появятся поля: {fields}.</translation>
    </message>
    <message>
        <source>1C cannot ask for orders while uploads are switched off</source>
        <translation>1С не сможет запросить заказы, пока выключен приём выгрузок</translation>
    </message>
    <message>
        <source>1C does not confirm this order, even when it is offered alone</source>
        <translation>1С не подтверждает этот заказ, даже когда получает его отдельно</translation>
    </message>
    <message>
        <source>1C has confirmed the file. It sends the order back only once that changes there.</source>
        <translation>1С подтвердила получение файла. Обратно она пришлёт заказ, только когда он там изменится.</translation>
    </message>
    <message>
        <source>1C has not taken a change to order {number}: {fields}</source>
        <translation>1С не приняла изменение заказа {number}: {fields}</translation>
    </message>
    <message>
        <source>1C knows this order under the number {number}</source>
        <translation>В 1С этот заказ известен под номером {number}</translation>
    </message>
    <message>
        <source>1C lists them when it is set up</source>
        <translation>1С покажет их при настройке обмена</translation>
    </message>
    <message>
        <source>1C passes over changes to an order that is approved, paid or shipped. Make the change there by hand, or discard this message.</source>
        <translation>1С не загружает изменения согласованного, оплаченного или отгруженного заказа. Внесите изменение в 1С вручную или отбросьте это сообщение.</translation>
    </message>
    <message>
        <source>1C takes it at its next exchange with the site.</source>
        <translation>1С заберёт его при следующем обмене с сайтом.</translation>
    </message>
    <message>
        <source>1C would not find it again, and would make a new order at each change. Use shorter numbers.</source>
        <translation>1С не найдёт его повторно и при каждом изменении будет создавать новый заказ. Используйте номера короче.</translation>
    </message>
    <message>
        <source>1C would write this one over it. Give it a number that has never been used.</source>
        <translation>1С записала бы этот заказ поверх прежнего. Присвойте номер, который ещё не использовался.</translation>
    </message>
    <message>
        <source>A home has one CommerceML channel. Remove one of the two.</source>
        <translation>Канал CommerceML может быть только один. Удалите один из двух.</translation>
    </message>
    <message>
        <source>An order cannot be deleted this way. Cancel it in 1C if need be, then discard this message.</source>
        <translation>Обмен с сайтом не удаляет заказы. Если нужно, отмените заказ в 1С, затем отбросьте это сообщение.</translation>
    </message>
    <message>
        <source>Another order already has the number {number}</source>
        <translation>Номер {number} уже занят другим заказом</translation>
    </message>
    <message>
        <source>As each 1C reads it</source>
        <translation>Подбирать под конфигурацию 1С</translation>
    </message>
    <message>
        <source>Document {number} from 1C has no “{field}”</source>
        <translation>В документе {number} из 1С не заполнено поле «{field}»</translation>
    </message>
    <message>
        <source>Encoding</source>
        <translation>Кодировка</translation>
    </message>
    <message>
        <source>Handed to 1C</source>
        <translation>Передан в 1С</translation>
    </message>
    <message>
        <source>In document {number} from 1C, “{field}” cannot be {value}</source>
        <translation>В документе {number} из 1С недопустимое значение поля «{field}»: {value}</translation>
    </message>
    <message>
        <source>Line {line} of the order has no “{field}”</source>
        <translation>В строке {line} заказа не заполнено поле «{field}»</translation>
    </message>
    <message>
        <source>Mend the order in the shop, and it is sent again by itself.</source>
        <translation>Исправьте заказ в магазине, и он отправится сам.</translation>
    </message>
    <message>
        <source>Most likely 1C cannot find or create one of its products or its buyer, or its date is in a closed period. 1C&apos;s event log has the reason. Mend that, then retry.</source>
        <translation>Скорее всего, 1С не может найти или создать номенклатуру или контрагента либо дата заказа попала в закрытый период. Причина есть в журнале регистрации 1С. Устраните её и повторите.</translation>
    </message>
    <message>
        <source>Order {number} was changed after 1C had begun work on it</source>
        <translation>Заказ {number} изменён после того, как в 1С его взяли в работу</translation>
    </message>
    <message>
        <source>Order {number} was deleted in the shop, but stays in 1C</source>
        <translation>Заказ {number} удалён в магазине, но остался в 1С</translation>
    </message>
    <message>
        <source>Orders already go over the channel {channel}</source>
        <translation>Заказы уже идут через канал {channel}</translation>
    </message>
    <message>
        <source>Orders in one reply</source>
        <translation>Заказов в одном ответе</translation>
    </message>
    <message>
        <source>Seen in 1C</source>
        <translation>Есть в 1С</translation>
    </message>
    <message>
        <source>Switch on “Accept uploads from 1C” in the settings of exports.</source>
        <translation>Включите приём выгрузок из 1С в настройках выгрузок.</translation>
    </message>
    <message>
        <source>The file&apos;s other documents were taken. Mend this one in 1C, then discard this message.</source>
        <translation>Остальные документы файла приняты. Исправьте этот в 1С, затем отбросьте сообщение.</translation>
    </message>
    <message>
        <source>The order has no “{field}”</source>
        <translation>В заказе не заполнено поле «{field}»</translation>
    </message>
    <message>
        <source>The order&apos;s number {number} has more than {limit} characters</source>
        <translation>Номер заказа {number} длиннее {limit} символов</translation>
    </message>
    <message>
        <source>The order&apos;s “{field}” cannot be {value}</source>
        <translation>Недопустимое значение поля заказа «{field}»: {value}</translation>
    </message>
    <message>
        <source>The shop&apos;s order statuses</source>
        <translation>Статусы заказов магазина</translation>
    </message>
    <message>
        <source>They are taken in as soon as a CommerceML channel receives.</source>
        <translation>Они будут загружены, как только начнёт принимать канал CommerceML.</translation>
    </message>
    <message>
        <source>Under another it would become a second order. Put the number back.</source>
        <translation>С другим номером получится дубль. Верните прежний номер.</translation>
    </message>
    <message>
        <source>Waits for 1C to ask for orders</source>
        <translation>Ждёт, когда 1С запросит заказы</translation>
    </message>
    <message>
        <source>{0} must be 1: files of orders are read in turn</source>
        <translation>{0} должно быть равно 1: файлы заказов читаются по очереди</translation>
    </message>
    <message>
        <source>1C cannot upload until the new one is entered there.</source>
        <translation>Выгрузка из 1С не будет работать, пока там не введут новый пароль.</translation>
    </message>
    <message>
        <source>A hub holds messages until each office takes them. One computer that all the offices can reach serves it, and the others join by an invitation.</source>
        <translation>Хаб хранит сообщения, пока каждый офис их не заберёт. Он работает на одном компьютере, доступном всем офисам, а остальные подключаются по приглашению.</translation>
    </message>
    <message>
        <source>Accept uploads from 1C over the network?</source>
        <translation>Принимать выгрузки из 1С по сети?</translation>
    </message>
    <message>
        <source>Add an office, and paste its invitation into Exchange Operator there.</source>
        <translation>Добавьте офис и вставьте его приглашение в программу в том офисе.</translation>
    </message>
    <message>
        <source>Add an office…</source>
        <translation>Добавить офис…</translation>
    </message>
    <message>
        <source>An invitation was made for “{name}”</source>
        <translation>Создано приглашение для офиса «{name}»</translation>
    </message>
    <message>
        <source>Ask for an invitation under this node&apos;s name. Nothing was changed.</source>
        <translation>Попросите приглашение на имя этого узла. Ничего не изменено.</translation>
    </message>
    <message>
        <source>Connect 1C…</source>
        <translation>Подключить 1С…</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>Скопировано</translation>
    </message>
    <message>
        <source>Copy all of it, from EXCHANGE-INVITATION to the closing bracket.</source>
        <translation>Скопируйте его целиком: от EXCHANGE-INVITATION до закрывающей скобки.</translation>
    </message>
    <message>
        <source>In 1C, open the node of the exchange with a site, choose “Upload to the site”, and enter these. The password is shown only now.</source>
        <translation>В 1С откройте узел обмена с сайтом, выберите «Выгружать на сайт» и укажите эти данные. Пароль показывается только сейчас.</translation>
    </message>
    <message>
        <source>In that office, choose Exchange → Join by an invitation, and paste this. It holds a secret and is shown only now: pass it on as you would a password.</source>
        <translation>В том офисе выберите «Обмен → Подключиться по приглашению» и вставьте этот текст. В нём есть секретный ключ, и показывается он только сейчас: передавайте его как пароль.</translation>
    </message>
    <message>
        <source>Invitation</source>
        <translation>Приглашение</translation>
    </message>
    <message>
        <source>Invite</source>
        <translation>Пригласить</translation>
    </message>
    <message>
        <source>Invite again…</source>
        <translation>Новое приглашение…</translation>
    </message>
    <message>
        <source>Invite an office…</source>
        <translation>Пригласить офис…</translation>
    </message>
    <message numerus="yes">
        <source>It is shut out, and {n} messages that wait for it are dropped.</source>
        <translation>
            <numerusform>Офис потеряет доступ, а {n} ожидающее его сообщение будет удалено.</numerusform>
            <numerusform>Офис потеряет доступ, а {n} ожидающих его сообщения будут удалены.</numerusform>
            <numerusform>Офис потеряет доступ, а {n} ожидающих его сообщений будут удалены.</numerusform>
        </translation>
    </message>
    <message>
        <source>It runs while the exchange does. Offices keep their messages until then.</source>
        <translation>Он работает, пока запущен обмен. До запуска сообщения ждут в офисах.</translation>
    </message>
    <message>
        <source>Its node gets this name. If that node has a name already, enter it exactly.</source>
        <translation>Это имя получит узел офиса. Если у узла уже есть имя, введите его точно.</translation>
    </message>
    <message>
        <source>Join</source>
        <translation>Подключиться</translation>
    </message>
    <message>
        <source>Join by an invitation</source>
        <translation>Подключение по приглашению</translation>
    </message>
    <message>
        <source>Join by an invitation…</source>
        <translation>Подключиться по приглашению…</translation>
    </message>
    <message>
        <source>Keep messages for new offices, days</source>
        <translation>Хранить сообщения для новых офисов, дней</translation>
    </message>
    <message>
        <source>Lags by {span}</source>
        <translation>Отстаёт на {span}</translation>
    </message>
    <message>
        <source>Make a new invitation for “{name}”?</source>
        <translation>Создать новое приглашение для офиса «{name}»?</translation>
    </message>
    <message>
        <source>Make a new password</source>
        <translation>Создать пароль</translation>
    </message>
    <message>
        <source>Make a new password for 1C?</source>
        <translation>Создать новый пароль для 1С?</translation>
    </message>
    <message>
        <source>Messages wait for it</source>
        <translation>Есть неполученные</translation>
    </message>
    <message>
        <source>No offices yet</source>
        <translation>Офисов пока нет</translation>
    </message>
    <message>
        <source>Not invited</source>
        <translation>Не приглашён</translation>
    </message>
    <message>
        <source>Nothing waits for it</source>
        <translation>Всё получено</translation>
    </message>
    <message>
        <source>Office</source>
        <translation>Офис</translation>
    </message>
    <message>
        <source>Offices and invitations</source>
        <translation>Офисы и приглашения</translation>
    </message>
    <message>
        <source>One click opens the upload to the network, with a certificate and a password.</source>
        <translation>Программа сама включит приём выгрузок по сети и создаст сертификат и пароль.</translation>
    </message>
    <message>
        <source>Paste the invitation that was made on the Hub page of the main office.</source>
        <translation>Вставьте приглашение, созданное на странице «Хаб» в главном офисе.</translation>
    </message>
    <message>
        <source>Receives</source>
        <translation>Получает</translation>
    </message>
    <message>
        <source>Remove the office “{name}”?</source>
        <translation>Отключить офис «{name}»?</translation>
    </message>
    <message>
        <source>Save the certificate</source>
        <translation>Сохранение сертификата</translation>
    </message>
    <message>
        <source>Save the certificate…</source>
        <translation>Сохранить сертификат…</translation>
    </message>
    <message>
        <source>Sends</source>
        <translation>Отправляет</translation>
    </message>
    <message>
        <source>Serve a hub on this computer</source>
        <translation>Запускать хаб на этом компьютере</translation>
    </message>
    <message>
        <source>Site address</source>
        <translation>Адрес сайта</translation>
    </message>
    <message>
        <source>Site address: {address}</source>
        <translation>Адрес сайта: {address}</translation>
    </message>
    <message>
        <source>Switch it on first: on the Hub page, or with “hub enable”.</source>
        <translation>Сначала включите его: на странице «Хаб» или командой «hub enable».</translation>
    </message>
    <message>
        <source>Switch on</source>
        <translation>Включить</translation>
    </message>
    <message>
        <source>Switch the hub on</source>
        <translation>Включить хаб</translation>
    </message>
    <message>
        <source>The connection is encrypted, and needs a password that is made now.</source>
        <translation>Соединение будет зашифровано и защищено паролем, который программа создаст сейчас.</translation>
    </message>
    <message>
        <source>The firewall must let other offices reach this port.</source>
        <translation>Этот порт должен быть открыт в брандмауэре для других офисов.</translation>
    </message>
    <message>
        <source>The hub is not switched on in this home</source>
        <translation>Хаб в этой папке данных не включён</translation>
    </message>
    <message>
        <source>The hub is stopped</source>
        <translation>Хаб остановлен</translation>
    </message>
    <message>
        <source>The hub runs at {url}</source>
        <translation>Хаб работает по адресу {url}</translation>
    </message>
    <message>
        <source>The hub that this computer serves for other offices.</source>
        <translation>Хаб, который работает на этом компьютере для других офисов.</translation>
    </message>
    <message>
        <source>The invitation for “{name}”</source>
        <translation>Приглашение для офиса «{name}»</translation>
    </message>
    <message>
        <source>The invitation is for “{name}”, but this is “{own}”</source>
        <translation>Приглашение выдано узлу «{name}», а этот узел — «{own}»</translation>
    </message>
    <message>
        <source>The name or IPv4 address by which other offices reach it. By default, the computer&apos;s name</source>
        <translation>Имя или IPv4-адрес, по которому к нему обращаются другие офисы. По умолчанию — имя компьютера</translation>
    </message>
    <message>
        <source>The office is shut out until it pastes the new one. Its messages wait for it.</source>
        <translation>Офис потеряет доступ, пока не введёт новое приглашение. Его сообщения сохранятся.</translation>
    </message>
    <message>
        <source>This computer can be the hub for other offices</source>
        <translation>Этот компьютер может стать хабом для других офисов</translation>
    </message>
    <message>
        <source>This computer&apos;s address</source>
        <translation>Адрес этого компьютера</translation>
    </message>
    <message>
        <source>This is not a whole invitation</source>
        <translation>Это не приглашение, или оно скопировано не полностью</translation>
    </message>
    <message>
        <source>What is the office called?</source>
        <translation>Как называется офис?</translation>
    </message>
    <message>
        <source>What to enter in 1C</source>
        <translation>Что указать в 1С</translation>
    </message>
    <message>
        <source>“{name}” was removed from the hub</source>
        <translation>Офис «{name}» отключён от хаба</translation>
    </message>
    <message>
        <source>1C and a database</source>
        <translation>1С и база данных</translation>
    </message>
    <message>
        <source>A marketplace&apos;s, a till&apos;s or a CRM&apos;s data is collected into a database.</source>
        <translation>Данные маркетплейса, кассы или CRM собираются в базу данных.</translation>
    </message>
    <message>
        <source>A plan&apos;s node is quicker. Choose one only if no other exchange reads it.</source>
        <translation>Через узел быстрее. Выбирайте только узел, не занятый другим обменом.</translation>
    </message>
    <message>
        <source>A web service</source>
        <translation>Веб-сервис</translation>
    </message>
    <message>
        <source>Add a field…</source>
        <translation>Добавить реквизит…</translation>
    </message>
    <message>
        <source>Add a kind of objects…</source>
        <translation>Добавить вид объектов…</translation>
    </message>
    <message>
        <source>Allow the password to travel unencrypted</source>
        <translation>Разрешить передачу пароля без шифрования</translation>
    </message>
    <message>
        <source>Another one…</source>
        <translation>Другая…</translation>
    </message>
    <message>
        <source>As the reply says, or one page</source>
        <translation>По ссылке из ответа или одна страница</translation>
    </message>
    <message>
        <source>Both</source>
        <translation>Обе стороны</translation>
    </message>
    <message>
        <source>Both ways</source>
        <translation>В обе стороны</translation>
    </message>
    <message>
        <source>By number: page=1, 2, 3</source>
        <translation>По номеру: page=1, 2, 3</translation>
    </message>
    <message>
        <source>By offset: offset=0, 100, 200</source>
        <translation>По смещению: offset=0, 100, 200</translation>
    </message>
    <message>
        <source>Choose a field for at least one of them.</source>
        <translation>Выберите реквизит хотя бы для одного столбца.</translation>
    </message>
    <message>
        <source>Compare versions every 5 minutes</source>
        <translation>Сравнивать версии объектов раз в 5 минут</translation>
    </message>
    <message>
        <source>Connection</source>
        <translation>Подключение</translation>
    </message>
    <message>
        <source>Create in “{side}”</source>
        <translation>Создать на стороне «{side}»</translation>
    </message>
    <message>
        <source>Create the table {table}</source>
        <translation>Создать таблицу {table}</translation>
    </message>
    <message>
        <source>Direction: {type}</source>
        <translation>Направление: {type}</translation>
    </message>
    <message>
        <source>Done: {done}. Waiting: {waiting}. You can use other pages meanwhile.</source>
        <translation>Обработано: {done}. В очереди: {waiting}. Тем временем можно открывать другие страницы.</translation>
    </message>
    <message>
        <source>Each kind of objects needs a table of its own.</source>
        <translation>Каждому виду объектов нужна своя таблица.</translation>
    </message>
    <message>
        <source>Enter the address</source>
        <translation>Укажите адрес</translation>
    </message>
    <message>
        <source>Exchange that table&apos;s objects too, or choose another field.</source>
        <translation>Включите эти объекты в обмен или выберите другой реквизит.</translation>
    </message>
    <message>
        <source>Field of the id</source>
        <translation>Поле-идентификатор</translation>
    </message>
    <message>
        <source>Finding changes</source>
        <translation>Поиск изменений</translation>
    </message>
    <message>
        <source>Finish</source>
        <translation>Готово</translation>
    </message>
    <message>
        <source>First load</source>
        <translation>Начальная выгрузка</translation>
    </message>
    <message>
        <source>Give the address of a list, such as that of orders, with at least one object in it.</source>
        <translation>Укажите адрес списка, например заказов, в котором есть хотя бы один объект.</translation>
    </message>
    <message>
        <source>Go on</source>
        <translation>Продолжить</translation>
    </message>
    <message>
        <source>It must tell an object from all others, and never change.</source>
        <translation>Оно должно отличать объект от остальных и никогда не меняться.</translation>
    </message>
    <message>
        <source>Its mapping is set in the type&apos;s settings.</source>
        <translation>Правила для него задаются в настройках типа.</translation>
    </message>
    <message>
        <source>Key: {field}</source>
        <translation>Ключ: {field}</translation>
    </message>
    <message>
        <source>Leave</source>
        <translation>Уйти</translation>
    </message>
    <message>
        <source>Leave as they are, only in “{side}”</source>
        <translation>Останутся только на стороне «{side}»</translation>
    </message>
    <message>
        <source>Leave without saving the mapping?</source>
        <translation>Уйти, не сохранив соответствие полей?</translation>
    </message>
    <message>
        <source>Lines: {count}</source>
        <translation>Строк: {count}</translation>
    </message>
    <message>
        <source>Link, as both sides have them (by {key})</source>
        <translation>Сопоставить с уже имеющимися ({key})</translation>
    </message>
    <message>
        <source>Map the fields…</source>
        <translation>Соответствие полей…</translation>
    </message>
    <message>
        <source>New orders get that order&apos;s organisation, warehouse and kind of price.</source>
        <translation>Из образца берутся организация, склад и вид цены.</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>Далее</translation>
    </message>
    <message>
        <source>Next sample</source>
        <translation>Следующий пример</translation>
    </message>
    <message>
        <source>None is lost. Errors tells the cause of each, and retries it.</source>
        <translation>Ничего не потеряно. Причины и повтор — на странице «Ошибки».</translation>
    </message>
    <message>
        <source>Not used</source>
        <translation>Не использовать</translation>
    </message>
    <message>
        <source>Nothing fills any column of {table}</source>
        <translation>Ни один столбец таблицы {table} не заполняется</translation>
    </message>
    <message>
        <source>Nothing fills the required column {column} of {table}</source>
        <translation>Не заполняется обязательный столбец {column} таблицы {table}</translation>
    </message>
    <message>
        <source>Nothing is written to any system until you have seen the trial. You can leave at any step, and go on later.</source>
        <translation>До шага «Проверка» в системы ничего не записывается. Помощник можно закрыть на любом шаге и продолжить позже.</translation>
    </message>
    <message>
        <source>Objects that are equal in the key&apos;s fields are one object</source>
        <translation>Поле поиска: объекты с одинаковым ключом считаются одним объектом</translation>
    </message>
    <message>
        <source>Of those, with other values, for you to settle under Conflicts</source>
        <translation>Из них с расхождениями, решение за вами на вкладке «Коллизии»</translation>
    </message>
    <message>
        <source>Of those, with other values, which “{side}” will replace</source>
        <translation>Из них с расхождениями, будут приняты значения стороны «{side}»</translation>
    </message>
    <message>
        <source>Once any value is paired, an object with an unpaired one fails.</source>
        <translation>Если задано хотя бы одно соответствие, объект со значением не из списка попадёт в ошибки.</translation>
    </message>
    <message>
        <source>Only {side}</source>
        <translation>Только {side}</translation>
    </message>
    <message>
        <source>Or without the wizard:</source>
        <translation>Или без помощника:</translation>
    </message>
    <message>
        <source>Other office</source>
        <translation>Другой офис</translation>
    </message>
    <message>
        <source>Pages</source>
        <translation>Страницы</translation>
    </message>
    <message>
        <source>Pair the values of {field}</source>
        <translation>Соответствие значений: {field}</translation>
    </message>
    <message>
        <source>Plan {plan}, node {node}</source>
        <translation>План обмена {plan}, узел {node}</translation>
    </message>
    <message>
        <source>PostgreSQL or SQLite. The database may be empty. The user needs the right to create tables and triggers.</source>
        <translation>PostgreSQL или SQLite. База может быть пустой. Пользователю нужно право создавать таблицы и триггеры.</translation>
    </message>
    <message>
        <source>Previous</source>
        <translation>Назад</translation>
    </message>
    <message>
        <source>Previous sample</source>
        <translation>Предыдущий пример</translation>
    </message>
    <message>
        <source>Products, prices and stock go to a shop&apos;s database, and its orders to 1C.</source>
        <translation>Товары, цены и остатки выгружаются в базу магазина, а его заказы загружаются в 1С.</translation>
    </message>
    <message>
        <source>Reading both systems…</source>
        <translation>Чтение обеих систем…</translation>
    </message>
    <message>
        <source>Reading samples…</source>
        <translation>Чтение примеров…</translation>
    </message>
    <message>
        <source>Ready mapping</source>
        <translation>Готовые правила</translation>
    </message>
    <message>
        <source>Required, and nothing fills it</source>
        <translation>Обязателен, но не заполняется</translation>
    </message>
    <message>
        <source>Sample</source>
        <translation>Пример</translation>
    </message>
    <message>
        <source>Sample {number} of {count}</source>
        <translation>Пример {number} из {count}</translation>
    </message>
    <message>
        <source>Saved. It applies to objects as they are next sent.</source>
        <translation>Сохранено. Правила подействуют при следующей выгрузке объектов.</translation>
    </message>
    <message>
        <source>Send to the other office</source>
        <translation>Выгрузить в другой офис</translation>
    </message>
    <message>
        <source>Set up an exchange…</source>
        <translation>Помощник настройки обмена…</translation>
    </message>
    <message>
        <source>Several objects have the same {key}</source>
        <translation>У нескольких объектов совпадает {key}</translation>
    </message>
    <message>
        <source>Start over</source>
        <translation>Начать заново</translation>
    </message>
    <message>
        <source>Start over?</source>
        <translation>Начать заново?</translation>
    </message>
    <message>
        <source>Table: {type}</source>
        <translation>Таблица: {type}</translation>
    </message>
    <message>
        <source>The address that answers with a list of objects in JSON. With no user, the secret goes as a bearer token. Webhooks and writing are added afterwards, in the settings.</source>
        <translation>Адрес, по которому сервис отдаёт список объектов в JSON. Если пользователь не указан, токен передаётся как Bearer. Вебхуки и запись в сервис добавляются потом, в настройках.</translation>
    </message>
    <message>
        <source>The answers so far are forgotten. An exchange that has been started goes on.</source>
        <translation>Введённые ответы будут забыты. Уже запущенный обмен продолжит работать.</translation>
    </message>
    <message>
        <source>The base must be published on a web server with the standard OData interface, and that interface must list the objects to exchange.</source>
        <translation>База должна быть опубликована на веб-сервере с флажком «Публиковать стандартный интерфейс OData», а объекты обмена включены в состав этого интерфейса.</translation>
    </message>
    <message>
        <source>The column {column} refers to the table {target}, which {field} does not lead to</source>
        <translation>Столбец {column} ссылается на таблицу {target}, а объекты из реквизита {field} в неё не выгружаются</translation>
    </message>
    <message>
        <source>The database also gets the exchange&apos;s own tables and triggers.</source>
        <translation>Также в базе данных будут созданы служебные таблицы обмена и триггеры.</translation>
    </message>
    <message>
        <source>The database would refuse every new row. Choose a field for it, or give it a default there.</source>
        <translation>База данных не примет ни одной новой строки. Выберите для столбца реквизит или задайте ему в базе значение по умолчанию.</translation>
    </message>
    <message>
        <source>The exchange works</source>
        <translation>Обмен работает</translation>
    </message>
    <message>
        <source>The exchange works, and the systems agree</source>
        <translation>Обмен работает, данные совпадают</translation>
    </message>
    <message>
        <source>The first load is running</source>
        <translation>Идёт начальная выгрузка</translation>
    </message>
    <message>
        <source>The reply holds no list of objects</source>
        <translation>В ответе нет списка объектов</translation>
    </message>
    <message>
        <source>The table {table} is chosen twice</source>
        <translation>Таблица {table} выбрана дважды</translation>
    </message>
    <message>
        <source>The trial counts the objects: see that it finds them all.</source>
        <translation>На шаге «Проверка» объекты будут посчитаны: убедитесь, что найдены все.</translation>
    </message>
    <message>
        <source>The value for the required column {column} is empty</source>
        <translation>Нет значения для обязательного столбца {column}</translation>
    </message>
    <message>
        <source>The wizard has not been finished</source>
        <translation>Настройка обмена не закончена</translation>
    </message>
    <message>
        <source>There is no object to show</source>
        <translation>Нет объектов для примера</translation>
    </message>
    <message>
        <source>They will wait under Errors until you say which is which.</source>
        <translation>Они будут ждать на странице «Ошибки», пока вы их не сопоставите.</translation>
    </message>
    <message>
        <source>This is what will happen. So far the systems have only been read.</source>
        <translation>Вот что произойдёт. Пока данные только прочитаны, ничего не записано.</translation>
    </message>
    <message>
        <source>Tick at least one kind of objects</source>
        <translation>Отметьте хотя бы один вид объектов</translation>
    </message>
    <message>
        <source>Token or password</source>
        <translation>Токен или пароль</translation>
    </message>
    <message>
        <source>Trial</source>
        <translation>Проверка</translation>
    </message>
    <message>
        <source>What do you want to join?</source>
        <translation>Что нужно связать?</translation>
    </message>
    <message>
        <source>What do you want to join? You will need only addresses and logins.</source>
        <translation>Что нужно связать? Понадобятся только адреса и пароли.</translation>
    </message>
    <message>
        <source>What to exchange</source>
        <translation>Чем обмениваться</translation>
    </message>
    <message>
        <source>Who may change it</source>
        <translation>Кто изменяет</translation>
    </message>
    <message>
        <source>Who may change {field}</source>
        <translation>Кто изменяет {field}</translation>
    </message>
    <message>
        <source>Will fail</source>
        <translation>Попадут в ошибки</translation>
    </message>
    <message>
        <source>Will hold</source>
        <translation>Будет записано</translation>
    </message>
    <message>
        <source>With no key, what both sides have would be doubled. Tick one under Fields.</source>
        <translation>Ключ не задан: объекты, которые есть с обеих сторон, задвоятся. Отметьте ключ на шаге «Поля».</translation>
    </message>
    <message>
        <source>Wizard</source>
        <translation>Помощник настройки</translation>
    </message>
    <message>
        <source>a new table</source>
        <translation>новая таблица</translation>
    </message>
    <message>
        <source>if the service asks for one</source>
        <translation>если сервис его требует</translation>
    </message>
    <message>
        <source>server/database, or a SQLite file&apos;s path</source>
        <translation>сервер/база или путь к файлу SQLite</translation>
    </message>
    <message>
        <source>stays, such as “{value}”</source>
        <translation>не меняется, например «{value}»</translation>
    </message>
    <message numerus="yes">
        <source>{n} objects have failed</source>
        <translation>
            <numerusform>{n} объект не прошёл</numerusform>
            <numerusform>{n} объекта не прошли</numerusform>
            <numerusform>{n} объектов не прошли</numerusform>
        </translation>
    </message>
    <message>
        <source>{preset}; orders like No. {number}</source>
        <translation>{preset}, образец — заказ № {number}</translation>
    </message>
    <message>
        <source>{side} always wins</source>
        <translation>Приоритет: {side}</translation>
    </message>
    <message>
        <source>{type} does not pass between a database and another system of this computer</source>
        <translation>{type} не передаётся между базой данных и другой системой на этом компьютере</translation>
    </message>
    <message>
        <source>— not exchanged —</source>
        <translation>— не заполнять —</translation>
    </message>
    <message>
        <source>Check that the exchange with the site still runs in 1C, with orders switched on.</source>
        <translation>Проверьте, что в 1С выполняется обмен с сайтом и в нём включён обмен заказами.</translation>
    </message>
    <message>
        <source>Orders have waited for 1C for over {hours} h</source>
        <translation>Заказы ждут 1С дольше {hours} ч</translation>
    </message>
    <message>
        <source>Warn if an order waits for, hours</source>
        <translation>Предупреждать, если заказ ждёт дольше, часов</translation>
    </message>
    <message>
        <source>It takes an administrator&apos;s consent and, to switch it on, this account&apos;s password, not a PIN.</source>
        <translation>Нужно разрешение администратора, а для включения — ещё и пароль этой учётной записи (не ПИН-код).</translation>
    </message>
    <message>
        <source>Run without anyone logged in</source>
        <translation>Работать без входа пользователя в систему</translation>
    </message>
    <message>
        <source>Run without anyone logged in?</source>
        <translation>Работать без входа пользователя в систему?</translation>
    </message>
    <message>
        <source>Show this to the computer&apos;s administrator.</source>
        <translation>Покажите это сообщение системному администратору.</translation>
    </message>
    <message>
        <source>The exchange will start now and with the computer, even with no window open.</source>
        <translation>Обмен запустится сейчас, будет запускаться при включении компьютера и продолжит работу после закрытия окна.</translation>
    </message>
    <message>
        <source>The keyring stays locked until someone logs in. Give the exchange its passwords in ~/.config/exchange-operator.env, as lines such as EXCHANGE_OPERATOR_SECRET_MAIN=…</source>
        <translation>Хранилище паролей закрыто, пока никто не вошёл в систему. Укажите пароли для обмена в файле ~/.config/exchange-operator.env строками вида EXCHANGE_OPERATOR_SECRET_MAIN=…</translation>
    </message>
    <message>
        <source>The system refused to change the start at boot: {reason}</source>
        <translation>Система не позволила изменить автозапуск: {reason}</translation>
    </message>
    <message>
        <source>Windows did not change the scheduled task</source>
        <translation>Не удалось изменить задание в планировщике Windows</translation>
    </message>
    <message>
        <source>Windows will ask for an administrator&apos;s consent, and then for this account&apos;s password. After changing the password, switch this off and on again.</source>
        <translation>Windows запросит разрешение администратора, а затем пароль этой учётной записи. После смены пароля выключите и снова включите этот режим.</translation>
    </message>
    <message>
        <source>1C and a site</source>
        <translation>1С и сайт</translation>
    </message>
    <message>
        <source>1C runs on this computer</source>
        <translation>1С работает на этом же компьютере</translation>
    </message>
    <message>
        <source>1C uploads its catalogue here, and the site reads it from a database. Leave the address empty to keep that in a file in the data folder.</source>
        <translation>1С выгружает каталог сюда, а сайт читает его из базы данных. Если адрес не указывать, базой будет файл в папке данных.</translation>
    </message>
    <message>
        <source>1C&apos;s own exchange with a site: the catalogue and orders, with no web server.</source>
        <translation>Типовой обмен с сайтом: каталог и заказы. Публиковать базу 1С не нужно.</translation>
    </message>
    <message>
        <source>A hub is opened to the network, with a certificate of its own. You get an invitation to send to the other office.</source>
        <translation>На этом компьютере откроется хаб со своим сертификатом. Вы получите приглашение для другого офиса.</translation>
    </message>
    <message>
        <source>Also hand the site&apos;s orders to 1C</source>
        <translation>Передавать заказы сайта в 1С</translation>
    </message>
    <message>
        <source>An export needs your attention</source>
        <translation>Выгрузка требует вашего внимания</translation>
    </message>
    <message>
        <source>Another office</source>
        <translation>Другой офис</translation>
    </message>
    <message>
        <source>Are here already</source>
        <translation>Уже есть</translation>
    </message>
    <message>
        <source>I have an invitation from the main office</source>
        <translation>У меня есть приглашение из главного офиса</translation>
    </message>
    <message>
        <source>In 1C, open the node of the exchange with a site, choose “Upload to the site”, enter these, and run the exchange.</source>
        <translation>В 1С откройте узел обмена с сайтом, выберите «Выгружать на сайт», введите эти значения и выполните обмен.</translation>
    </message>
    <message>
        <source>It holds a password, so send it by a safe way. The other office pastes it into this wizard once you have finished here. The Hub page can make it anew.</source>
        <translation>В нём есть пароль, поэтому передайте его надёжным способом. Когда вы закончите настройку здесь, в другом офисе его вставят в этот же помощник. Новое приглашение можно выдать на странице «Хаб».</translation>
    </message>
    <message>
        <source>Need your word</source>
        <translation>Нужно ваше решение</translation>
    </message>
    <message>
        <source>Paste the invitation here</source>
        <translation>Вставьте приглашение сюда</translation>
    </message>
    <message>
        <source>Products in the database: {count}</source>
        <translation>Товаров в базе: {count}</translation>
    </message>
    <message>
        <source>Start at the main office. Its computer keeps the messages for all the others.</source>
        <translation>Начните с главного офиса: его компьютер хранит сообщения для всех остальных.</translation>
    </message>
    <message>
        <source>Switch the upload on</source>
        <translation>Включить приём выгрузок</translation>
    </message>
    <message>
        <source>The database gets tables for products, prices, stock and orders. Its other tables are not touched. The upload is opened with a password and, for the network, a certificate.</source>
        <translation>В базе появятся таблицы товаров, цен, остатков и заказов, остальные таблицы не изменятся. Приём выгрузок будет защищён паролем, а по сети — ещё и сертификатом.</translation>
    </message>
    <message>
        <source>The invitation for the other office</source>
        <translation>Приглашение для другого офиса</translation>
    </message>
    <message>
        <source>They refer to {types}, which you have not chosen. Unless the other base has the same objects, it will ask you to link them.</source>
        <translation>Есть ссылки на объекты вне обмена: {types}. Если в другой базе нет тех же объектов, их потребуется сопоставить.</translation>
    </message>
    <message>
        <source>This has come from the other office. Nothing has been written to 1C yet.</source>
        <translation>Вот что пришло из другого офиса. В 1С пока ничего не записано.</translation>
    </message>
    <message>
        <source>This is the main office</source>
        <translation>Это главный офис</translation>
    </message>
    <message>
        <source>Two 1C bases in different places, joined by one invitation.</source>
        <translation>Две базы 1С в разных местах, связанные одним приглашением.</translation>
    </message>
    <message>
        <source>Waiting for 1C</source>
        <translation>Ожидание 1С</translation>
    </message>
    <message>
        <source>Will be created</source>
        <translation>Будут созданы</translation>
    </message>
    <message>
        <source>Write to 1C</source>
        <translation>Записать в 1С</translation>
    </message>
    <message>
        <source>You need not wait: the export is taken whenever it comes.</source>
        <translation>Ждать не обязательно: выгрузка будет принята, когда придёт.</translation>
    </message>
    <message>
        <source>1C</source>
        <translation>1С</translation>
    </message>
    <message>
        <source>Service</source>
        <translation>Сервис</translation>
    </message>
    <message>
        <source>The one for Trade Management 11 needs a posted order with a kind of price, and the published products, counterparties, VAT rates, prices and stock.</source>
        <translation>Правилам для УТ 11 нужен проведённый заказ с видом цены, а в составе OData — номенклатура, контрагенты, ставки НДС, цены и товары на складах.</translation>
    </message>
    <message>
        <source>Wrong user or password</source>
        <translation>Неверный пользователь или пароль</translation>
    </message>
    <message>
        <source>@BotFather gives it when you create a bot</source>
        <translation>Его выдаёт @BotFather при создании бота</translation>
    </message>
    <message>
        <source>Added to the settings: {setting}</source>
        <translation>Добавлено в настройки: {setting}</translation>
    </message>
    <message>
        <source>Attributes</source>
        <translation>Реквизиты</translation>
    </message>
    <message>
        <source>Bot&apos;s token</source>
        <translation>Токен бота</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>Чат</translation>
    </message>
    <message>
        <source>Check “{field}”</source>
        <translation>Проверьте поле «{field}»</translation>
    </message>
    <message>
        <source>Double-click a value to correct it.</source>
        <translation>Чтобы исправить значение, дважды щёлкните по нему.</translation>
    </message>
    <message>
        <source>E-mail…</source>
        <translation>Почта…</translation>
    </message>
    <message>
        <source>Exports from 1C</source>
        <translation>Выгрузки из 1С</translation>
    </message>
    <message>
        <source>If it is not the sender&apos;s address</source>
        <translation>Если отличается от адреса отправителя</translation>
    </message>
    <message>
        <source>Its number, or a channel&apos;s @name. Add the bot to it first</source>
        <translation>Номер чата или @имя канала. Сначала добавьте туда бота</translation>
    </message>
    <message>
        <source>Keep the saved addresses too</source>
        <translation>Оставить и сохранённые ранее адреса</translation>
    </message>
    <message>
        <source>Mail server</source>
        <translation>Сервер исходящей почты</translation>
    </message>
    <message>
        <source>Many services need a separate password for applications</source>
        <translation>Многие почтовые службы требуют отдельный пароль для приложений</translation>
    </message>
    <message>
        <source>Notices by e-mail</source>
        <translation>Уведомления по почте</translation>
    </message>
    <message>
        <source>Notices in Telegram</source>
        <translation>Уведомления в Telegram</translation>
    </message>
    <message>
        <source>One or several e-mail addresses, with commas between them</source>
        <translation>Один или несколько адресов через запятую</translation>
    </message>
    <message>
        <source>Operator&apos;s guide</source>
        <translation>Руководство оператора</translation>
    </message>
    <message>
        <source>Remove the line</source>
        <translation>Удалить строку</translation>
    </message>
    <message numerus="yes">
        <source>Remove {n} links?</source>
        <translation>
            <numerusform>Удалить {n} связь?</numerusform>
            <numerusform>Удалить {n} связи?</numerusform>
            <numerusform>Удалить {n} связей?</numerusform>
        </translation>
    </message>
    <message>
        <source>Removed from the settings: {setting}</source>
        <translation>Удалено из настроек: {setting}</translation>
    </message>
    <message>
        <source>Search the system</source>
        <translation>Искать в базе</translation>
    </message>
    <message>
        <source>Searching the system…</source>
        <translation>Идёт поиск в базе…</translation>
    </message>
    <message>
        <source>Send to</source>
        <translation>Кому</translation>
    </message>
    <message>
        <source>Sender&apos;s address</source>
        <translation>Адрес отправителя</translation>
    </message>
    <message>
        <source>Start the exchange with the site in 1C, and its export appears here.</source>
        <translation>Выполните в 1С обмен с сайтом, и выгрузка появится здесь.</translation>
    </message>
    <message>
        <source>Such as smtp.yandex.ru:465. The connection is encrypted</source>
        <translation>Например, smtp.yandex.ru:465. Соединение шифруется</translation>
    </message>
    <message>
        <source>The last one came {when}</source>
        <translation>Последняя получена {when}</translation>
    </message>
    <message>
        <source>The mailbox that sends the notices</source>
        <translation>Почтовый ящик, с которого уходят уведомления</translation>
    </message>
    <message>
        <source>The system cannot be searched</source>
        <translation>Поиск в базе не удался</translation>
    </message>
    <message>
        <source>They are kept in the keyring. For another service, type its address, such as jsons://example.com/path for a webhook.</source>
        <translation>Хранятся в хранилище паролей. Для другого сервиса введите его адрес, например jsons://example.com/path для вебхука.</translation>
    </message>
    <message>
        <source>Unlinking</source>
        <translation>Удаление связей</translation>
    </message>
    <message>
        <source>{setting}: “{old}” → “{new}”</source>
        <translation>{setting}: «{old}» → «{new}»</translation>
    </message>
    <message>
        <source>“{text}” is not a number, so the old value stays</source>
        <translation>«{text}» — не число, оставлено прежнее значение</translation>
    </message>
    <message>
        <source>Create the file if there is none</source>
        <translation>Создать файл, если его нет</translation>
    </message>
    <message>
        <source>Done: {done}. From now on, changes pass by themselves while the program runs.</source>
        <translation>Обработано: {done}. Дальше изменения передаются сами, пока программа запущена.</translation>
    </message>
    <message>
        <source>The other office has not joined yet</source>
        <translation>Другой офис ещё не подключился</translation>
    </message>
    <message>
        <source>What was sent waits for it at the hub. The comparison is made at its end.</source>
        <translation>Выгруженное ждёт его на хабе. Сверка будет выполнена на его стороне.</translation>
    </message>
    <message>
        <source>Connect this node</source>
        <translation>Подключить этот узел</translation>
    </message>
    <message>
        <source>Files of type:</source>
        <translation>Тип файлов:</translation>
    </message>
    <message>
        <source>Look in:</source>
        <translation>Папка:</translation>
    </message>
    <message>
        <source>“Choose from 1C…” lists them. It may stay empty</source>
        <translation>Список открывает кнопка «Выбрать из 1С…». Можно не заполнять</translation>
    </message>
    <message>
        <source>Orders are queued for their channel</source>
        <translation>Заказы поставлены в очередь своего канала</translation>
    </message>
    <message>
        <source>A message of type {type} equals the one before it, but has an id of its own</source>
        <translation>Сообщение типа {type} совпадает с предыдущим, но имеет свой идентификатор</translation>
    </message>
    <message>
        <source>It has not been applied. Retry it if it is a separate event, or discard it if it is a repeat. An idempotency key in the type&apos;s settings tells the two apart from then on.</source>
        <translation>Оно не применено. Если это отдельное событие, повторите его; если дубль — отбросьте. Чтобы впредь различать их автоматически, задайте ключ идемпотентности в настройках типа.</translation>
    </message>
    <message>
        <source>It goes on by itself afterwards. If putting it back has failed, retry that message.</source>
        <translation>После этого обработка продолжится сама. Если вернуть объект не удалось, повторите то сообщение.</translation>
    </message>
    <message>
        <source>Waits until {type} {id} has been put back into the restored system</source>
        <translation>Ожидает, пока {type} {id} будет возвращён в восстановленную базу</translation>
    </message>
    <message>
        <source>A webhook about {type} equals the one before it, but has an id of its own</source>
        <translation>Вебхук по {type} совпадает с предыдущим, но имеет свой идентификатор</translation>
    </message>
    <message>
        <source>A webhook about {type} was left out: a later one had come</source>
        <translation>Вебхук по {type} пропущен: уже получен более поздний</translation>
    </message>
    <message>
        <source>Give the resource the call that reads one object.</source>
        <translation>Укажите для ресурса вызов для чтения одного объекта.</translation>
    </message>
    <message>
        <source>If these objects are ever edited, name the field with the version, or the call that reads one object.</source>
        <translation>Если эти объекты могут изменяться, укажите поле с версией или вызов для чтения одного объекта.</translation>
    </message>
    <message>
        <source>Retry it if it is a separate event: it is then sent as an object of its own. Otherwise discard it. If the type&apos;s handler only saves the object, declare it with whole_state=True.</source>
        <translation>Если это отдельное событие, повторите его: оно будет отправлено как отдельный объект. Иначе отбросьте. Если обработчик типа только сохраняет объект, объявите его с whole_state=True.</translation>
    </message>
    <message>
        <source>The object was edited in the service just before this write</source>
        <translation>Объект изменили в сервисе перед самой записью</translation>
    </message>
    <message>
        <source>Webhooks about {type} have shown no time, so one that comes late would undo a newer one</source>
        <translation>В вебхуках по {type} не найдено время, поэтому опоздавший вебхук затрёт более новые данные</translation>
    </message>
    <message>
        <source>{type} cannot be read before a write, so an edit that is yet to be reported can be overwritten</source>
        <translation>{type} нельзя прочитать перед записью, поэтому изменение, о котором сервис ещё не сообщил, может быть затёрто</translation>
    </message>
    <message>
        <source>A product with characteristics is sent with no stock, and an order must name the characteristic. Add their figures under “Prices and stock”.</source>
        <translation>Товар с характеристиками выгружается без остатка, а в заказе характеристика обязательна. Их цены и остатки добавляются в разделе «Цены и остатки».</translation>
    </message>
    <message>
        <source>A user&apos;s edit of these fields may have been overwritten. Check them in 1C, then discard this.</source>
        <translation>Изменение этих реквизитов, сделанное пользователем, могло быть затёрто. Проверьте их в 1С, затем отбросьте это сообщение.</translation>
    </message>
    <message>
        <source>Have the data corrected at its sender, or change the expression. Then retry.</source>
        <translation>Исправьте данные у отправителя или измените выражение. Затем повторите.</translation>
    </message>
    <message>
        <source>Nothing was overwritten. If the two nodes share these objects, link this one, and the others are taken on a retry. Otherwise discard the message.</source>
        <translation>Ничего не перезаписано. Если у этих узлов общие объекты, свяжите этот объект — остальные будут приняты при повторе. Иначе отбросьте сообщение.</translation>
    </message>
    <message>
        <source>Nothing was written. Make the same change here by hand, then retry. To prevent this, give the sender that column.</source>
        <translation>Ничего не записано. Внесите то же изменение здесь вручную, затем повторите. Чтобы этого не случалось, добавьте эту колонку у отправителя.</translation>
    </message>
    <message>
        <source>Rows of {field} differ in {column}, which the sender lacks, so it is unclear which it changed</source>
        <translation>Строки {field} различаются колонкой {column}, которой нет у отправителя, поэтому неясно, какую из них он изменил</translation>
    </message>
    <message>
        <source>{node} says that its {type} {id} is {other}&apos;s, and nothing shows that it was ever sent that</source>
        <translation>Узел {node} утверждает, что его {type} {id} — это объект узла {other}, но нет признаков, что он этот объект получал</translation>
    </message>
    <message>
        <source>{place} refuses the message: {reason}</source>
        <translation>{place} отклоняет сообщение: {reason}</translation>
    </message>
    <message>
        <source>{type} {name} seems to have been saved in 1C just as the exchange wrote {fields}</source>
        <translation>Похоже, {type} {name} записали в 1С в тот же момент, когда обмен записывал {fields}</translation>
    </message>
    <message>
        <source>See that no other copy of it runs, and confirm, on the Upkeep page or with “exchange-operator confirm”. Have its objects sent again, to make up for changes that were not sent in that time. Other nodes send theirs again by themselves; ask only those that are an older version or another program, or whose channel carries only data.</source>
        <translation>Убедитесь, что другая её копия не запущена, и подтвердите на странице «Обслуживание» или командой «exchange-operator confirm». Отправьте объекты повторно, чтобы восполнить изменения за это время. Другие узлы пришлют свои данные снова сами. Просить об этом нужно только узлы со старой версией или другой программой и те, чей канал передаёт только данные.</translation>
    </message>
    <message>
        <source>The home of “{node}” was restored. Objects queued to be sent again: {count}</source>
        <translation>Узел «{node}» восстановлен из резервной копии. Объектов поставлено на повторную отправку: {count}</translation>
    </message>
    <message>
        <source>“{node}” is sending again what this restored home has lost</source>
        <translation>Узел «{node}» повторно отправляет данные, утраченные при восстановлении</translation>
    </message>
    <message>
        <source>1C adds up the lines. Put the difference into a line or the delivery, or correct the total.</source>
        <translation>1С считает сумму по строкам. Включите разницу в строку или в доставку либо исправьте сумму заказа.</translation>
    </message>
    <message>
        <source>The order&apos;s total is {total}, but its lines and delivery come to {lines}</source>
        <translation>Сумма заказа — {total}, а строки с доставкой дают {lines}</translation>
    </message>
    <message>
        <source>It goes on by itself once these nodes have sent their objects again: {nodes}. If none of them claims it, it is sent as a new object, after a day at the latest.</source>
        <translation>Отправка продолжится сама, когда эти узлы повторно пришлют свои объекты: {nodes}. Если ни у одного из них его нет, он будет отправлен как новый, не позднее чем через сутки.</translation>
    </message>
    <message>
        <source>The home was restored, and has forgotten who sent it. If it is this sender&apos;s, link the two in the ID map. If not, link it to its own sender&apos;s id, or have that node send it again.</source>
        <translation>После восстановления из копии неизвестно, кто его прислал. Если этот отправитель, свяжите объекты в таблице соответствий. Если нет, свяжите объект с идентификатором его отправителя или попросите тот узел прислать его снова.</translation>
    </message>
    <message>
        <source>{matches} here has the id {id}, but may be another sender&apos;s {type}</source>
        <translation>У объекта {matches} идентификатор {id}, но это может быть {type} другого отправителя</translation>
    </message>
    <message>
        <source>{type} {id} may have come from another node before the restore, and is not sent yet</source>
        <translation>{type} {id}, возможно, получен от другого узла до восстановления и пока не отправляется</translation>
    </message>
    <message>
        <source>If it was exported in full, repeat that export while no other exchange runs.</source>
        <translation>Если каталог выгружался полностью, повторите выгрузку, когда не идёт другой обмен.</translation>
    </message>
    <message>
        <source>Two exchanges ran at once, so nothing was deactivated in this catalogue</source>
        <translation>Одновременно шли два обмена, поэтому в этом каталоге ничего не деактивировано</translation>
    </message>
    <message>
        <source>Find in the storefront</source>
        <translation>Найти на витрине</translation>
    </message>
    <message>
        <source>A skipped message of type {type} is older than one that has come about the same object</source>
        <translation>Пропущенное сообщение типа {type} старше уже полученного сообщения о том же объекте</translation>
    </message>
    <message>
        <source>It has not been applied. Retry it if its handler counts events, or discard it if the handler would overwrite the object&apos;s newer values.</source>
        <translation>Оно не применено. Повторите его, если обработчик учитывает каждое событие, или отбросьте, если обработчик затрёт более новые значения объекта.</translation>
    </message>
    <message>
        <source>Messages read again: up to {count}. None is applied twice: only those never taken here before, such as skipped ones, will be applied. They overwrite nothing that later messages wrote.</source>
        <translation>Будет перечитано сообщений: до {count}. Ни одно не применится дважды: применятся только те, что сюда ещё не поступали, например пропущенные. Они не затрут того, что записали более поздние сообщения.</translation>
    </message>
    <message>
        <source>Two objects of one sender have the same natural key: {type} {id} and {twin}</source>
        <translation>У двух объектов одного отправителя совпадают поля поиска: {type} {id} и {twin}</translation>
    </message>
    <message>
        <source>1C&apos;s reply was lost, or the home was restored. Look for it in 1C, then say whether it is there: under Exchange → 1C base, or with “exchange-operator system settle”. A natural key or an attribute for the external id prevents this.</source>
        <translation>Ответ 1С потерян, или папка данных восстановлена из копии. Поищите объект в 1С и укажите, есть ли он там: в меню «Обмен → База 1С» или командой «exchange-operator system settle». Естественный ключ или реквизит для внешнего идентификатора исключают такие случаи.</translation>
    </message>
    <message>
        <source>A deletion names only the key {key}, which several objects of type {type} share</source>
        <translation>В удалении указан только ключ {key}, общий для нескольких объектов типа {type}</translation>
    </message>
    <message>
        <source>A user&apos;s edit may have been overwritten, and this message holds its values. Check them in the service, then discard this.</source>
        <translation>Изменение, сделанное пользователем, могло быть затёрто; его значения есть в этом сообщении. Проверьте их в сервисе, затем отбросьте сообщение.</translation>
    </message>
    <message>
        <source>A webhook about {type} has come after a later one about the same object</source>
        <translation>Вебхук по {type} получен после более позднего о том же объекте</translation>
    </message>
    <message>
        <source>In doubt: a new {type} may have been created in the service already</source>
        <translation>Под вопросом: новый объект {type} мог быть уже создан в сервисе</translation>
    </message>
    <message>
        <source>In doubt: {type} {id} may have been created in 1C already</source>
        <translation>Под вопросом: {type} {id} мог быть уже создан в 1С</translation>
    </message>
    <message>
        <source>Nothing was deleted. Retry it to delete the first object that came under this key, or delete the right ones by hand and discard it.</source>
        <translation>Ничего не удалено. Повторите сообщение, чтобы удалить первый объект, полученный с этим ключом, или удалите нужные вручную и отбросьте его.</translation>
    </message>
    <message>
        <source>Only the last of them was sent. Give the resource an id of the fields that tell them apart. Or retry this one: it is then sent as an object of its own.</source>
        <translation>Отправлен только последний из них. Укажите в id ресурса поля, которыми они различаются. Или повторите это сообщение: оно будет отправлено как отдельный объект.</translation>
    </message>
    <message>
        <source>The service gave no id for it, or the home was restored. Look for it there, then say whether it exists: under Exchange → Web service, or with “exchange-operator system settle”. A search call prevents this.</source>
        <translation>Сервис не сообщил его идентификатор, или папка данных восстановлена из копии. Поищите объект в сервисе и укажите, есть ли он там: в меню «Обмен → Веб-сервис» или командой «exchange-operator system settle». Вызов для поиска исключает такие случаи.</translation>
    </message>
    <message>
        <source>The service lists different objects of type {type} under one id, {id}</source>
        <translation>Сервис выдаёт разные объекты типа {type} с одним идентификатором {id}</translation>
    </message>
    <message>
        <source>{type} {id} seems to have been saved in the service just as the exchange wrote {fields}</source>
        <translation>Похоже, {type} {id} сохранили в сервисе в тот же момент, когда обмен записывал {fields}</translation>
    </message>
    <message>
        <source>Nothing shows that its last portion has come. What the next full export lacks too goes off sale then. If you know that this one is whole, deactivate that now.</source>
        <translation>Ничто не подтверждает, что получена её последняя порция. То, чего не окажется и в следующей полной выгрузке, будет снято с продажи. Если вы знаете, что эта выгрузка получена целиком, снимите это с продажи сейчас.</translation>
    </message>
    <message>
        <source>Rows of {type} with the ids {first} to {last} were sent as new, but may have been sent before</source>
        <translation>Строки {type} с идентификаторами от {first} до {last} отправлены как новые, но могли отправляться и раньше</translation>
    </message>
    <message>
        <source>The restored home lacks any webhooks about {type} that came after {since}</source>
        <translation>В восстановленной папке данных нет вебхуков по {type}, полученных после {since}</translation>
    </message>
    <message>
        <source>The service was told that they had arrived, so it does not repeat them by itself. Have it send them again, then discard this.</source>
        <translation>Сервис получил подтверждение их приёма и сам их не повторит. Запросите их повторную отправку, затем отбросьте это сообщение.</translation>
    </message>
    <message>
        <source>They were made while the exchange was stopped. If the database was restored too, from a backup that held some of them, those may now exist twice: delete the copies. Then discard this.</source>
        <translation>Они созданы, пока обмен был остановлен. Если база данных тоже восстановлена из копии, где часть из них уже была, они могли задвоиться: удалите дубли. Затем отбросьте это сообщение.</translation>
    </message>
    <message>
        <source>What this full export lacks is still on sale (products: {products}, offers: {offers})</source>
        <translation>То, чего нет в этой полной выгрузке, осталось в продаже (товаров: {products}, предложений: {offers})</translation>
    </message>
    <message>
        <source>1C does not send those changes again by itself. Have it send a full export with pictures, and this goes away. If it has sent nothing since then, drop this entry on the Exports page.</source>
        <translation>1С сама не отправит эти изменения повторно. Выполните в ней полную выгрузку с картинками, и это сообщение исчезнет. Если с тех пор она ничего не отправляла, отбросьте эту запись на странице «Выгрузки».</translation>
    </message>
    <message>
        <source>The home was restored, and the storefront has nothing that 1C sent after {since}</source>
        <translation>Папка данных восстановлена, и в витрине нет ничего, что 1С отправила после {since}</translation>
    </message>
</context>
</TS>
