import * as A from 'antd';
import { useState } from 'react';
import { numbered, people, show } from './show.js';

const options = (names) => names.map((name) => ({ value: name, label: name }));
const places = [{ value: 'England', label: 'England', children: options(['York', 'Bath']) }];
const columns = [{ title: 'Person', dataIndex: 'name', sorter: (a, b) => a.name.length - b.name.length }];

show(function Controls({ say }) {
  const [editing, setEditing] = useState(false);
  const [messages, messageHolder] = A.message.useMessage();
  const field = (label, control, valuePropName) => <A.Form.Item label={label} name={label} valuePropName={valuePropName}>{control}</A.Form.Item>;
  const report = (changed) => Object.entries(changed).forEach(([name, v]) => say(name.toLowerCase(), v?.format?.('YYYY-MM-DD') ?? v));
  return (
    <A.Flex vertical gap="middle">
      {messageHolder}
      <A.Form onValuesChange={report}>
        {field('Name', <A.Input allowClear />)}
        {field('Price', <A.InputNumber formatter={(v) => `${v}`.replace(/\B(?=(\d{3})+$)/g, ',')} parser={(v) => v.replaceAll(',', '')} />)}
        {field('Colour', <A.Select options={options(['Red', 'Green'])} />)}
        {field('Stock', <A.Select showSearch options={options(numbered)} />)}
        {field('Team', <A.Select mode="multiple" options={options(people)} />)}
        {field('Town', <A.Cascader options={places} />)}
        {field('Due', <A.DatePicker />)}
        {field('Gift', <A.Checkbox>Gift wrap</A.Checkbox>, 'checked')}
        {field('Sound', <A.Switch />)}
        {field('Size', <A.Radio.Group optionType="button" options={['Small', 'Large']} />)}
        {field('Volume', <A.Slider step={10} />)}
        {field('Stars', <A.Rate />)}
        {field('Code', <A.Input.OTP length={4} />)}
      </A.Form>
      <A.Tabs items={[{ key: 'a', label: 'Details', children: 'Made of oak' }, { key: 'b', label: 'Reviews', children: 'No reviews yet' }]} />
      <A.Collapse items={[{ key: 'a', label: 'Returns', children: 'Thirty days' }]} />
      <A.Tooltip title="Copies the link"><A.Button>Share</A.Button></A.Tooltip>
      <A.Dropdown menu={{ items: [{ key: 'edit', label: 'Edit' }], onClick: () => setEditing(true) }}><A.Button>Actions</A.Button></A.Dropdown>
      <A.Modal title="Edit task" open={editing} onOk={() => (setEditing(false), messages.success('Task saved'))}>
        <A.Select aria-label="Priority" defaultValue="Low" options={options(['Low', 'High'])} onChange={(v) => say('priority', v)} />
      </A.Modal>
      <A.Popconfirm title="Really?" onConfirm={() => say('deleted', true)}><A.Button>Delete</A.Button></A.Popconfirm>
      <A.Upload beforeUpload={(file) => (say('file', file.name), false)}><A.Button>Attach</A.Button></A.Upload>
      <A.Table columns={columns} dataSource={people.map((name) => ({ key: name, name }))} rowSelection={{ onChange: (keys) => say('rows', keys) }} />
    </A.Flex>
  );
});
